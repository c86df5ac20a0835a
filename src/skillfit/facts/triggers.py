"""Whether a description says when the skill is to be used."""

import re

_ENGLISH = (
    r"\b(?:when(?:ever)?|any ?time|trigger(?:s|ed)?|before|after|during|proactively|keywords?:"
    r"|if (?:the |a |an )?(?:user|you|asked|someone|task|request)"
    r"|(?:used?|useful|invoked?|activate[sd]?|appl(?:y|ies)|load|run|call|consult)"
    r"(?: (?:this|it|the))?(?: skill)?(?: \w+ly| only)? (?:for|to|on|in|at|as|if|while|with|where|once|upon)"
    r"|(?:ideal|best|good|great|perfect|suited|suitable|intended|designed|essential|required) for"
    r"|for (?:any |all )?(?:requests?|questions?|tasks?|users?|use)|use cases?)\b"
)
_OTHER_LANGUAGES = (
    # Chinese
    r"[当當].{1,80}[时時]|[时時][，,]?\s?(?:使用|调用|調用|触发|觸發|激活|启用|啟用|应用|加载)|[适適]用|用[于於]|用来"
    r"|触发|觸發|使用[场場]景|[适適]合|之[前后後]"
    # Japanese
    r"|とき|時[にはの、]|場合|際[にはの、]|ために使|[にで]使(?:用|い|う)|トリガー|[前後]に|に最適|向け"
    # Korean
    r"|때|경우|시에?\s?(?:사용|활성)|에 사용|트리거|전에|후에|위해 사용"
    # Spanish, Portuguese, French, German
    r"|\b(?:cuando|quando|antes de|después de|depois de|após|siempre que|sempre que|se activa|ativad[oa]"
    r"|(?:[úu]s[ae](?:r|l[oa]|-[oa])?|utili[zc]\w+|útil|ideal)(?: esta \w+)? (?:para|al|ao|en|em|s[ie])"
    r"|quand|lorsqu\w*|lors d\w*|avant d\w*|après|dès que|déclench\w+|utilis\w+(?:-l[ea])? (?:pour|si|en cas)"
    r"|wenn|sobald|falls|bevor|nachdem|beim?|auslöser"
    r"|(?:verwend|nutz|benutz)\w*,?(?: \w+){0,3} (?:für|um|zu[mr])"
    r"|(?:für|zu[mr]) [^.]{1,80} (?:verwenden|nutzen|einsetzen)"
    # Turkish, Russian
    r"|\w+(?:[dt][ıiuü]ğ[ıiuü]n[ıiuüz]*d[ae]|rken)|zaman|için kullan\w*|durum\w*d[ae]|önce|sonra|sırasında|tetik\w+"
    r"|когда|если|при|перед|после|триггер\w*|(?:использ|примен)\w+(?: \w+){0,2} для)\b"
)
_OPENS_WITH_WHEN = (
    r"(?:(?:use|invoke|activate)(?: this| it)?(?: skill)?|this skill should be used)(?: only)? when"
)
_SAYS_MORE = r"[.!;:] +\w| [-–] |—|, (?:to|which|so) "
_VAGUE_WORDS = """
    a about agent ai all also an and any anything are as assist assistance assistant assorted at awesome basic be
    best better by can claude code collection common content cool create custom data day different do document
    doe done easy etc everyday everything example file for from functionality general generic get good great handle
    handling handy help helper helpful helping i improve in information is it item job kind lot make manage many misc
    miscellaneous more multiple my need new nice of on operation or other perform powerful process processe processing
    productivity project provide purpose really related set several simple skill some something stuff support task
    that the thi thing to tool toolkit use useful user utilitie utility variety variou very way what with work
    workflow working you your
"""
_VAGUE = frozenset(_VAGUE_WORDS.split())


def trigger_position(description: str) -> int | None:
    """Where the description starts to say when, in any language that skillfit knows."""
    text = description.lower().replace("\n", " ")
    plain = text.find("use when")  # by far the commonest, and it spares compiling the patterns
    if plain >= 0:
        return plain
    match = re.search(_ENGLISH, text) or re.search(_OTHER_LANGUAGES, text)
    return match.start() if match else None


def says_only_when(description: str) -> bool:
    """Whether an English description is one "Use when…" clause, with nothing on what the skill does."""
    text = " ".join(description.lower().split())
    return " when" in text[:40] and bool(re.match(_OPENS_WITH_WHEN, text)) and not re.search(_SAYS_MORE, text)


def is_vague(description: str) -> bool:
    """Whether an English description names no task or subject that a request could match."""
    return all(
        word in _VAGUE or word.removesuffix("s") in _VAGUE for word in re.findall(r"\w+", description.lower())
    )
