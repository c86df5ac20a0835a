"""Takes a submission from its request to the store."""

import logging
import secrets
import tempfile
import time
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from skillfit.core.errors import os_reason
from skillfit.serve.intake import Intake
from skillfit.serve.job import Job, report_documents
from skillfit.serve.pool import Pool
from skillfit.serve.rate import RateLimit
from skillfit.serve.refusal import RefusalError
from skillfit.serve.settings import Settings
from skillfit.serve.store import Store

_DAY_SECONDS = 86_400
_ID_BYTES = 16

_log = logging.getLogger(__name__)


class Desk:
    """Nothing is accepted before its report is on disk, so a crash can lose no report that a client knows of."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        self._rate = RateLimit(settings.rate)
        self._pool = Pool(settings)

    async def submit(self, request: Request, intake: Intake) -> str:
        """The new report's id. Raises RefusalError, where it can before the body is read."""
        if request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            raise RefusalError("cross-site", "another site's page sent this; submit it from this one")
        self._pool.require_room()
        self._rate.admit(request.client.host if request.client else "")
        try:
            scratch = tempfile.TemporaryDirectory(prefix="skillfit-", ignore_cleanup_errors=True)
            try:
                return await self._report(intake, scratch.name)
            finally:
                await run_in_threadpool(scratch.cleanup)
        except OSError as error:
            _log.error("a submission cannot be taken: %s", error)
            raise RefusalError("busy", f"this server cannot take it now: {os_reason(error)}") from error

    async def _report(self, intake: Intake, scratch: str) -> str:
        submission = await intake.read(scratch)
        created, days = int(time.time()), self._settings.keep_days
        expires = created + days * _DAY_SECONDS if days else None
        job = Job(submission, created, expires, self._settings.time_limit)
        documents = await self._pool.run(partial(report_documents, job), scratch)
        report = secrets.token_hex(_ID_BYTES)
        await run_in_threadpool(self._store.add, report, created, expires, documents)
        return report
