"""Plain names for what each argument does under a sense."""

import re

# A pattern in the sense's lower-case name, with the roles of Arg1 and Arg2.
_ROLES = {
    r"cause.*\.negresult": ("cause", "prevented"),
    r"cause.*\.(reason|justification)": ("effect", "cause"),
    r"cause.*\.result": ("cause", "effect"),
    r"negative-condition": ("consequence", "unless"),
    r"\.condition": ("consequence", "condition"),
    r"precedence": ("earlier", "later"),
    r"succession": ("later", "earlier"),
    r"-as-goal": ("means", "goal"),
    r"-as-denier|contra-expectation": ("conceded", "asserted"),
    r"concession\.expectation": ("asserted", "conceded"),
    r"instantiation": ("general", "example"),
    r"-as-detail|specification": ("general", "detail"),
    r"-as-manner": ("action", "manner"),
    r"exception": ("rule", "exception"),
    r"-as-subst|chosen alternative": ("rejected", "chosen"),
}
_REJECTING = frozenset({"instead of", "rather than", "as opposed to"})


def role_names(sense: str, connective: str | None = None) -> tuple[str, ...]:
    """Name Arg1's role and Arg2's, or nothing if the sense has no direction.

    >>> role_names("Contingency.Purpose.Arg1-as-goal")
    ('goal', 'means')
    """
    key = sense.lower()
    names = next((names for pattern, names in _ROLES.items() if re.search(pattern, key)), ())
    # GDTB gives "instead of" the direction of "instead", so the connective must decide.
    rejecting = "chosen" in names and connective in _REJECTING
    return names[::-1] if "arg1-as-" in key or rejecting else names
