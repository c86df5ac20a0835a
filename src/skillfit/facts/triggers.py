"""Whether a description says when the skill is to be used."""

import re

from skillfit.facts.language import language_of

_ENGLISH = (
    r"\b(?:when(?:ever)?|(?:any|every|each) ?time|trigger(?:s|ed|ing)?|before|after|during|proactively"
    r"|(?:keywords?|activation|scenarios?)(?=:)|, (?:use|invoke|load|apply) (?:this|it)"
    r"|if (?:the |a |an )?(?:user|you|asked|someone|task|request)"
    r"|(?:used?|useful|helpful|relevant|applicable|invoked?|activate[sd]?|appl(?:y|ies)|load|run|call|consult"
    r"|fires|responds|reach)(?: (?:this|it|the))?(?: skill)?(?: \w+ly| only)?"
    r" (?:for|to|on|in|at|as|by|if|while|whilst|with|where|once|upon)"
    r"|(?:ideal|best|good|great|perfect|suited|suitable|intended|designed|essential|required) for"
    r"|for (?:any |all )?(?:requests?|questions?|tasks?|users?|use)|use cases?)\b"
)
_OTHER_LANGUAGES = (
    # Chinese
    r"[当當].{1,80}[时時]|[时時][，,]?\s?(?:使用|调用|調用|触发|觸發|激活|启用|啟用|应用|加载)|[适適]用|用[于於]|用来"
    r"|触发|觸發|使用[场場]景|[适適]合|之[前后後]|[时時]候|如果|用[户戶](?:提到|要求|请求|請求|需要|想|说|說|询问|詢問)"
    # Japanese
    r"|とき|時[にはの、]|場合|際[にはの、]|ために使|[にで]使(?:用|い|う)|トリガー|[前後]に|に最適|向け|たら|なら[、使]|で[起発]動"
    # Korean
    r"|때|경우|시에?\s?(?:사용|활성)|에 사용|트리거|전에|후에|위해 사용|[하되으]면[ ,]"
    # Spanish, Portuguese, French, German
    r"|\b(?:cuando|quando|antes de|después de|depois de|após|siempre que|sempre que|se activa"
    r"|(?:ativ|activ|acion)ad[oa]"
    r"|(?:[úu]s[ae](?:r|l[oa]|-[oa])?|util[ií][zc]\w+|útil|ideal)(?: est[ae] \w+)? (?:para|al|ao|en|em|s[ie])"
    r"|quand|lorsqu\w*|lors d\w*|avant d\w*|après|dès que?|déclench\w+"
    r"|(?:utilis\w+(?:-l[ea])?|utile|idéale?)(?: ce(?:tte)? \w+)? (?:pour|si|en cas)"
    r"|wenn|sobald|falls|bevor|nachdem|beim?|auslöser|ausgelöst|geeignet für"
    r"|(?:verwend|nutz|benutz)\w*,?(?: \w+){0,3} (?:für|um|zu[mr])"
    r"|(?:für|zu[mr]) [^.]{1,80} (?:verwenden|nutzen|einsetzen)"
    # Turkish, Russian
    r"|\w+(?:[dt][ıiuü]ğ[ıiuü]n[ıiuüz]*d[ae]|rken)|zaman|için kullan\w*|durum\w*d[ae]|önce|sonra|sırasında|tetik\w+"
    r"|когда|если|при|перед|после|триггер\w*|срабатыва\w+|активиру\w+|подходит для"
    r"|(?:использ|примен)\w+(?: \w+){0,2} для)\b"
)
_OPENS_WITH_WHEN = (
    r"(?:(?:use|invoke|activate)(?: this| it)?(?: skill)?|this skill should be used)(?: only)? when"
)
_SAYS_MORE = r"[.!;:] +\w| [-–] |—|, (?:to|which|so) "
_VAGUE_WORDS = """
    a about agent ai all also an and any anything are as assist assistance assistant assorted at awesome basic be
    best better by can claude code collection common content cool create custom data day different do document doe
    done easy etc everyday everything example file flexible for from functionality general generic get good great
    guideline handle handling handy help helper helpful helping i improve in information is it item job kind lot
    make manage many misc miscellaneous more multiple my need new nice of on operation or other perform powerful
    practice process processe processing productivity project provide purpose really related set several simple
    skill some something stuff support task that the thi thing to tool toolkit use useful user utilitie utility
    variety variou very way what with work workflow working you your
"""
_VAGUE = frozenset(_VAGUE_WORDS.split())
# The same in the other languages: "a collection of various useful tools", with its articles and particles.
_VAGUE_ELSEWHERE = (
    r"一[个個些组組套款]|有用|[实實]用|通用|各[种種]|工具|助手|技能|集合|[帮幫]助|任[务務]|的"
    r"|便利|様々|さまざま|汎用|ツール|スキル|ヘルパー|です|[なの集]"
    r"|유용한|다양한|편리한|도구|모음|스킬|입니다"
    r"|\b(?:un[ae]?|uma?|des?|d|y|et?|con|com|avec|eine?|und|von|mit|bir|ve|и|с|для"
    r"|(?:colec?[cç]|collection|conjunto|ensemble|sammlung|herramienta|ferramenta|outil|werkzeug"
    r"|[úu]t[ie][li]|nützlich|divers|v[aá]ri[ao]s|verschieden|ayuda|ajuda|aide|hilf|tare[af]|tâche|aufgabe"
    r"|çeşitli|yararlı|faydalı|araç|yardımcı|набор|полезн|различн|разн|инструмент|утилит|помо[гщ]|задач)\w*)\b"
)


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
    """Whether a description names no task or subject that a request could match."""
    text = description.lower()
    if all(word in _VAGUE or word.removesuffix("s") in _VAGUE for word in re.findall(r"\w+", text)):
        return True
    return language_of(text) != "en" and not re.search(r"\w", re.sub(_VAGUE_ELSEWHERE, "", text))
