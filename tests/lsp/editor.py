"""A blocking editor: pygls's client, talking to a real `skillfit lsp` process over its standard streams."""

import asyncio
import re
import signal
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

from tests.support import SKILLFIT

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PATIENCE_SECONDS = 60


def uri_of(path):
    return Path(path).absolute().as_uri()


def rich_capabilities(encoding):
    return types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        workspace=types.WorkspaceClientCapabilities(
            workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True),
            did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True),
        ),
        text_document=types.TextDocumentClientCapabilities(
            hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown])
        ),
    )


class Editor:
    """With no `encoding`, it announces no capability at all."""

    def __init__(self, folder, encoding=None, arguments=()):
        self.client = client = LanguageClient("test", "1")
        self.texts, self.versions, self.published = {}, {}, {}
        self.messages, self.logs, self.registrations = [], [], []
        self.exit_code = None
        self._loop = asyncio.new_event_loop()
        client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: self.published.update({p.uri: p}))
        client.feature(types.WINDOW_SHOW_MESSAGE)(lambda p: self.messages.append(p.message))
        client.feature(types.WINDOW_LOG_MESSAGE)(lambda p: self.logs.append(p.message))
        client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda p: self.registrations.extend(p.registrations))
        client.server_exit = self._note_exit
        self._run(client.start_io, *SKILLFIT, "lsp", *arguments, cwd=folder)
        capabilities = rich_capabilities(encoding) if encoding else types.ClientCapabilities()
        self.capabilities = self._run(
            client.initialize_async, types.InitializeParams(capabilities)
        ).capabilities
        client.initialized(types.InitializedParams())

    def open(self, path, text=None):
        """Give the diagnostics that the server pushes for the text."""
        uri = uri_of(path)
        self.texts[uri], self.versions[uri] = Path(path).read_text() if text is None else text, 1
        item = types.TextDocumentItem(uri, "markdown", 1, self.texts[uri])
        return self._after(path, self.client.text_document_did_open, types.DidOpenTextDocumentParams(item))

    def type(self, path, text):
        uri = uri_of(path)
        self.texts[uri], self.versions[uri] = text, self.versions[uri] + 1
        params = types.DidChangeTextDocumentParams(
            types.VersionedTextDocumentIdentifier(self.versions[uri], uri),
            [types.TextDocumentContentChangeWholeDocument(text)],
        )
        return self._after(path, self.client.text_document_did_change, params)

    def save(self, path):
        params = types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(uri_of(path)))
        return self._after(path, self.client.text_document_did_save, params)

    def close(self, path):
        uri = uri_of(path)
        del self.texts[uri], self.versions[uri]
        params = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        return self._after(path, self.client.text_document_did_close, params)

    def close_all(self):
        for uri in list(self.texts):
            self.close(to_fs_path(uri))

    def report_change(self, changed, path):
        """Say that a file changed on disk, and give the new diagnostics of `path`."""
        params = types.DidChangeWatchedFilesParams(
            [types.FileEvent(uri_of(changed), types.FileChangeType.Changed)]
        )
        return self._after(path, self.client.workspace_did_change_watched_files, params)

    def diagnostics(self, path):
        """The latest, once the server has answered a request about the file."""
        self.hover(path, 0, 0)
        return list(self.published[uri_of(path)].diagnostics)

    def hover(self, path, line, character):
        params = types.HoverParams(
            types.TextDocumentIdentifier(uri_of(path)), types.Position(line, character)
        )
        return self._run(self.client.text_document_hover_async, params)

    def actions(self, path, line, only=None):
        """By title."""
        cursor = types.Range(types.Position(line, 0), types.Position(line, 0))
        file, context = types.TextDocumentIdentifier(uri_of(path)), types.CodeActionContext([], only)
        actions = self._run(
            self.client.text_document_code_action_async, types.CodeActionParams(file, cursor, context)
        )
        return {action.title: action for action in actions}

    def apply(self, path, action):
        """Give the text after the action."""
        uri, edit = uri_of(path), action.edit
        text = self.texts[uri]
        for one in reversed(edit.changes[uri] if edit.changes else edit.document_changes[0].edits):
            text = (
                text[: self._index(uri, one.range.start)]
                + one.new_text
                + text[self._index(uri, one.range.end) :]
            )
        self.type(path, text)
        return text

    def marked(self, path, range_):
        uri = uri_of(path)
        return self.texts[uri][self._index(uri, range_.start) : self._index(uri, range_.end)]

    def interrupt(self):
        self.client._server.send_signal(signal.SIGINT)
        return self._wait_for_exit()

    def quit(self, *, politely=True):
        if politely:
            self._run(self.client.shutdown_async, None)
        self.client.exit(None)
        return self._wait_for_exit()

    def _wait_for_exit(self):
        self._run(self.client.stop)
        self._loop.close()
        return self.exit_code

    def _index(self, uri, position):
        """By the protocol's rules, and with none of the server's code."""
        codec, width = CODECS[self.capabilities.position_encoding]
        lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", self.texts[uri])
        units = lines[position.line].rstrip("\r\n").encode(codec)
        assert position.character * width <= len(units)
        return sum(map(len, lines[: position.line])) + len(units[: position.character * width].decode(codec))

    def _after(self, path, notify, params):
        uri = uri_of(path)
        self.published.pop(uri, None)
        notify(params)
        self._run(self._until_published, uri)
        return list(self.published[uri].diagnostics)

    async def _until_published(self, uri):
        while uri not in self.published or self.published[uri].version != self.versions.get(uri):
            await asyncio.sleep(0.001)

    async def _note_exit(self, process):
        self.exit_code = process.returncode

    def _run(self, call, *arguments, **options):
        async def step():
            return await asyncio.wait_for(call(*arguments, **options), PATIENCE_SECONDS)

        return self._loop.run_until_complete(step())
