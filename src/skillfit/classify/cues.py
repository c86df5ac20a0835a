"""The words by which a text orders, shows or forbids something. Each pattern reads a short, lower-case string."""

import re
from typing import Literal

Role = Literal["forbidden", "aside", "example", "setup", "steps", "usage", "advice", "plain"]


def cue(english: str, other: str = "") -> re.Pattern[str]:
    """Whole English words, or anywhere the words of other languages."""
    return re.compile(rf"\b(?:{english})(?!\w)" + (f"|{other}" if other else ""))


# What a heading says of its section. The first that matches decides.
HEADING_ROLES: dict[Role, re.Pattern[str]] = {
    "forbidden": cue(
        r"never|(?<!and )(?<!& )(?<!/)(?<!/ )don'?ts?|do not|must not|not to|avoid|anti-?patterns?|forbidden"
        r"|prohibited|banned|blocked|(?:dangerous|unsafe|malicious|suspicious) \w+"
        r"|red flags?|bad|wrong|incorrect|vulnerable|attacks?",
        "❌|禁止|反模式|避免|不要|アンチパターン|避ける|禁忌|금지|안티",
    ),
    "aside": cue(
        r"troubleshoot\w*|common (?:issues|problems|errors|mistakes)|pitfalls|faq|uninstall\w*|when to \w+|related"
        r"|see also|(?:example|sample|expected) (?:output|response)|illustrat\w+",
        "故障|常见问题|何时|トラブル|いつ使|タイミング|使用時機|何時",
    ),
    "setup": cue(
        r"install\w*|set ?-?up|setting up|prerequisites?|requirements|dependencies|quick ?-?start|get(?:ting)? started"
        r"|authenticat\w+|bootstrap",
        "安装|安裝|前提|快速|認証|认证|インストール|セットアップ|クイックスタート|설치|kurulum|instala|установ",
    ),
    "steps": cue(
        r"steps?|phases?|stage \d|work ?flows?|process|procedures?|instructions?|your tasks?|tasks?$|execution"
        r"|execute$|actions?|cycle|loop|goal|objective|mission|outputs?|deliverables?"
        r"|how (?:it works|to use)|implementation$",
        "步骤|步驟|流程|工作流|阶段|手順|やり方|ステップ|ワークフロー|フェーズ|단계|워크플로|adım|akış|paso|passo|flujo|fluxo|шаг",
    ),
    "usage": cue(
        r"usage|commands?|cli|run(?:ning)?|scripts?|quick reference|operations|how to",
        "用法|命令|指令|运行|使い方|使用方法|コマンド|実行|명령|komut|comando",
    ),
    "example": cue(
        r"examples?|samples?|templates?|patterns?|snippets?|anatomy|syntax",
        "示例|範例|模板|模式|例$|テンプレート|パターン|예시|예제|örnek|ejemplo|exemplo|пример",
    ),
    "advice": cue(
        r"(?:best|good) practices?|tips|principles|guidelines|concepts?|considerations|checklist|overview|features"
        r"|capabilities|recommendations|conventions|standards|do'?s|resources|strateg\w+|optimi[sz]ations?$",
        "最佳|原则|概述|ベストプラクティス|原則|概要",
    ),
}

NEGATION = cue(
    r"never(?! mind| forget)|(?:(?:do|must|should|shall|may) \**not|don'?t|mustn't|shouldn't)"
    r"(?!\** (?:forget|hesitate|skip|fail))"
    r"|(?<!to )avoid(?:ing)?|instead of|rather than|no need|refuse|forbid\w*|prohibit\w*|disallow\w*|banned"
    r"|not allowed|cannot(?= use| run| *$)|under no|without (?:us|runn)ing|(?:no|not)(?= *$)"
    r"|(?:bad|wrong|incorrect|dangerous|unsafe)(?: \w+)?(?=\W*$|\**:)|nunca|jamais|niemals|asla|no (?:ejecute|use)s?",
    "❌|🚫|⛔|✗|不要|禁止|切勿|请勿|不得|绝不|避免|絶対に|절대|никогда",
)
# A ban that follows what it bans.
LATE_NEGATION = cue(
    r"(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|blocked|dangerous|not allowed|never|off.limits"
    r"|obsolete|deprecated|unused|not used|no longer)"
    r"|(?:must|should) (?:never|not) be",
    "❌|ないで|しない|禁止|いけ[なま]|避け|마세요|금지",
)
SHOWING = cue(
    r"for (?:example|instance)|e\.g\.?|such as|looks? like|(?:commands?|things|patterns?|calls?) like|illustrat\w+"
    r"|for reference|sample|an example|example of|^\W*examples?|attackers?|malicious|hypothetical\w*|would"
    r"|(?:look|search|scan|watch|check)(?:s|ing)? (?:out )?for(?=.{0,30}$)|triggers on"
    r"|flags?(?! *:)(?<!the flag)(?<!` flag)|detects?|blocks|explains?"
    r"|(?:tell|show|give|hand)s? (?:the user|them) (?:to|th[ie]se?|the following|the commands?)|suggests?"
    r"|the user (?:can|may|should|must|to)",
    "例如|比如|例えば|예를",
)
RUN = cue("run|execute", "运行|执行|実行")
RUNNING = cue(
    r"(?:re-?)?run(?:ning)?|execut(?:e|ing)|invoke|call|launch|start|install\w*|us(?:e|ing)|via|with|try|then",
    "运行|執行|执行|使用|调用|安装|インストール|実行|실행|çalıştır|ejecut|запуст",
)
OPTIONAL = cue(r"optional(?:ly)?|alternative(?:ly)?|if you (?:prefer|want)|you (?:can|could|may) also")
# Where a new clause starts, which a ban or a hedge in the last one does not reach.
CLAUSE_BREAK = re.compile(
    r"(?=[.!?;。；！,bi —–])(?:(?<!e\.g)(?<!i\.e)[.!?;](?:\*\*)?\s|[。；！]|\bbut\b|\binstead\b(?! of)"
    r"|(?:,| [—–-]) (?=(?:run|use|always|just|then|so)\b))"
)
CONDITION = re.compile(r"\b(?:if|when|unless|once|after)\b[^,:`]{0,80}(?:[,:]|$)")
