"""Verbs of saying and thinking. Saved trimmers depend on these very lists."""


def _forms(regular: str, irregular: str) -> frozenset[str]:
    forms = set(irregular.split())
    for verb in regular.split():
        stem = verb.removesuffix("e")
        forms |= {verb, f"{verb}s", f"{stem}ed", f"{stem}ing"}
    return frozenset(forms)


SAYING = _forms(
    """acknowledge add agree announce argue assert caution claim comment complain concede
    conclude confirm contend declare estimate explain insist maintain note observe predict
    recall remark report state suggest warn""",
    """say says said saying tell tells told write writes wrote admit admits admitted reply
    replies replied stress stresses stressed testified""",
)
THINKING = _forms(
    "assume believe demonstrate expect fear hope indicate realise realize reckon reveal suppose",
    "think thinks thought know knows knew guess feel feels felt show shows showed shown found",
)
DENYING = _forms("dispute doubt refute", "deny denies denied denying")
SPEAKING = SAYING | _forms(
    "answer ask continue exclaim post respond shout tweet vow whisper", "cried written"
)
