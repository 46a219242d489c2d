"""Reading from a tree who might be saying what. A stage then decides which are attributions."""

from collections.abc import Iterator

from crfdisc.core.document import Document, Sentence
from crfdisc.core.reporting import DENYING, SPEAKING
from crfdisc.core.tree import CLAUSE_LABELS, FINITE_TAGS, Node, label_of
from crfdisc.features.candidates import Report
from crfdisc.features.values import verb_kind

_SETTING_OFF = frozenset({",", '"', "'", "\u2014", "\u2013", "-", ";", "(", "?", "!"})
_NEGATIONS = frozenset({"not", "n't", "never"})
_NOBODY = frozenset({"nobody", "no", "none", "neither"})
_CLAUSES = CLAUSE_LABELS | {"FRAG"}
_COMMENTING = frozenset({"though", "although"})
_SUBJECTS = frozenset({"i", "he", "she", "it", "we", "they"})
_LONGEST_NAME = 12
_WIDEST = 60  # tokens from a verb to its content


def reports_in(document: Document, sentence: Sentence) -> Iterator[Report]:
    for index in sentence.indices:
        leaf = document.leaves[index]
        if document.words[index] == "according":
            yield from _according(document, sentence, leaf)
        elif leaf.label[:2] == "VB" and leaf.parent:
            following = leaf.parent.children[leaf.position + 1 :][:_WIDEST]
            if document.words[index] in SPEAKING or all(x.label != "VP" for x in following):
                yield from _of_verb(document, sentence, leaf, following)


def _according(document: Document, sentence: Sentence, leaf: Node) -> Iterator[Report]:
    phrase = next((x.indices for x in leaf.ancestors() if x.end > leaf.end + 1), range(0))
    if phrase and phrase.start == leaf.start and _is_set_off(document, sentence, leaf.start, True):
        clause = next(
            (x for x in leaf.ancestors() if x.label == "S" and x.indices != phrase), sentence
        )
        stop = _writer_resumes(document, range(phrase.stop, clause.end))
        start = clause.start + (document.leaves[clause.start].label == "CC")
        cue, content = phrase[:2], frozenset(range(start, stop)) - set(phrase)
        yield Report(document, "according", leaf.start, cue, phrase[2:], phrase, content)


def _is_set_off(document: Document, sentence: Sentence, start: int, or_first: bool = False) -> bool:
    before = (n for n in range(start - 1, sentence.start - 1, -1) if document.is_word[n])
    word = next(before, None)
    if word is None or (word == sentence.start and document.leaves[word].label == "CC"):
        return or_first
    return document.words[start - 1] in _SETTING_OFF


def _of_verb(
    document: Document, sentence: Sentence, verb: Node, following: list[Node]
) -> Iterator[Report]:
    words, cue = document.words, _cue(document, verb)
    subject = _subject(verb)
    own = subject is not None and subject.end <= cue.start and not _between(document, subject, cue)
    inverted = not own and _is_set_off(document, sentence, cue.start) and verb.label in FINITE_TAGS
    if inverted:
        subject = _inverted_subject(document, sentence, verb)
    if (
        not own
        and not (inverted and subject)
        and (speaker := _after_a_quotation(document, sentence, cue))
    ):
        phrase = range(speaker.start, _aside_end(document, sentence, verb.end))
        content = _around(document, sentence, phrase, quoted=True)
        yield Report(document, "aside", verb.start, cue, speaker, phrase, content)
        return
    start = subject.start if subject and own else cue.start
    said = _content_start(document, verb, following)
    source = _source(document, subject)
    negated = bool(_NEGATIONS & set(words[cue.start : cue.stop]))
    negated |= bool(source) and words[source.start] in _NOBODY
    denied = negated != (words[verb.start] in DENYING)
    if (
        subject
        and subject.label == "NP"
        and (own or inverted)
        and _is_set_off(document, sentence, start)
    ):
        end = _aside_end(document, sentence, subject.end if inverted else verb.end)
        quoted = words[start - 1] == '"' and words[start - 2] in ",?!"
        announces = end + 1 < sentence.end and words[end] in ",:" and words[end + 1] in "\"'"
        after_if = words[sentence.start] in ("if", "though", "although")
        middle = words[end : end + 1] == (",",) and (after_if or not announces)
        # "On Monday, he said, 'Go.'" and "If so, he said it was fine" lead their content.
        bare = (
            said is None
            and not announces
            and (inverted or verb_kind(document, range(verb.end, end)) != "finite")
        )
        follows = bare and _may_follow_its_content(document, verb, subject)
        if quoted or follows or (middle and ((said or 0) > end or end == verb.end)):
            content = _around(document, sentence, range(start, end), quoted=quoted)
            yield Report(
                document, "aside", verb.start, cue, source, range(start, end), content, denied
            )
            return
    if said is not None:
        start = _clause_start(subject) if subject and own else start
        phrase = range(
            start, said + (words[said] == "that" and document.leaves[said].label == "IN")
        )
        stop = _writer_resumes(document, range(said, _content_end(document, verb, following, said)))
        content = frozenset(range(phrase.stop, stop))
        yield Report(document, "lead", verb.start, cue, source, phrase, content, denied)


def _after_a_quotation(document: Document, sentence: Sentence, cue: range) -> range:
    """Find the speaker in `," Ames said` by the marks alone, where the tree has gone wrong."""
    words, verb = document.words, cue[-1]
    if words[verb] in SPEAKING and document.leaves[verb].label in FINITE_TAGS:
        for start in range(cue.start - 1, max(sentence.start + 1, cue.start - _LONGEST_NAME), -1):
            if document.leaves[start].label[:2] == "VB":
                break
            if words[start - 1] == '"' and words[start - 2] in ",?!":
                return range(start, cue.start)
    return range(0)


def _may_follow_its_content(document: Document, verb: Node, subject: Node) -> bool:
    """Rule out "After a week, water was added" and "When asked, he said nothing"."""
    left = subject.left.left if subject.left and subject.left.label == "," else None
    fronted = left is not None and left.label in ("PP", "SBAR", "ADVP")
    closed = document.words[verb.end : verb.end + 1] == (",",)
    passive = verb.label == "VBN" and not {"has", "have", "had"} & set(
        document.words[subject.end : verb.start]
    )
    return not passive and (closed or not fronted)


def _around(
    document: Document, sentence: Sentence, aside: range, *, quoted: bool
) -> frozenset[int]:
    """After a quotation's aside, only more quotation is still the speaker's."""
    after = range(aside.stop, sentence.end)
    resumed = next((n for n in after if document.words[n] == '"'), sentence.end)
    start = sentence.start + (document.leaves[sentence.start].label == "CC" and not quoted)
    return frozenset(
        [
            *range(start, aside.start),
            *(
                range(resumed, sentence.end)
                if quoted
                else range(aside.stop, _writer_resumes(document, after))
            ),
        ]
    )


def _writer_resumes(document: Document, said: range) -> int:
    """Outside quotes, ", though ..." is the writer's own comment on what was said."""
    words, quoted = document.words, False
    for index in said[:-1]:
        quoted ^= words[index] == '"'
        if not quoted and words[index] == "," and words[index + 1] in _COMMENTING:
            return index
    return said.stop


def _cue(document: Document, verb: Node) -> range:
    """Take in the auxiliaries and adverbs before the verb: "did not say"."""
    start, top = verb.start, verb
    while top.parent and top.parent.label == "VP":
        top = top.parent
    floor = top.start - (top.start > 0 and document.words[top.start - 1] in _NEGATIONS)
    while start > floor and document.leaves[start - 1].label[:2] in ("VB", "MD", "RB"):
        start -= 1
    return range(start, verb.end)


def _subject(verb: Node) -> Node | None:
    """Find the nearest subject above. A participle borrows that of its main clause."""
    for node in verb.ancestors():
        before = [x for x in node.children if x.end <= verb.start and x.label in ("NP", "WHNP")]
        # A tree may hang ", Ames said," inside the verb phrase that it interrupts.
        aside = before and before[-1].end == verb.start and label_of(before[-1].left) == ","
        if before and (node.label != "VP" or aside):
            return before[-1]
        if node.label in ("SINV", "PRN"):  # "The plant, said Ames, will close"
            break
    return None


def _between(document: Document, subject: Node, cue: range) -> bool:
    """Say whether more than adverbs and marks part a subject from its verb."""
    leaves = document.leaves[subject.end : cue.start]
    return any(document.is_word[x.start] and x.label != "RB" for x in leaves) or any(
        document.words[x.start] == '"' for x in leaves
    )


def _inverted_subject(document: Document, sentence: Sentence, verb: Node) -> Node | None:
    if verb.end >= sentence.end:
        return None
    opening = (x for x in document.leaves[verb.end].ancestors() if x.start == verb.end)
    return next((x for x in reversed(list(opening)) if x.label == "NP"), None)


def _source(document: Document, subject: Node | None) -> range:
    """Name the speaker without an apposition, and a relative pronoun by its noun."""
    if subject and subject.label == "WHNP":
        above = next((x for x in subject.ancestors() if x.start < subject.start), subject)
        subject = above.children[0] if above.label == "NP" else None
    while subject and len(subject.children) > 2 and subject.children[1].label == ",":
        subject = subject.children[0]
    return subject.indices if subject else range(0)


def _clause_start(subject: Node) -> int:
    """Take in "On Monday," before a subject, but no clause or conjunction."""
    node = subject
    while node.left and node.left.label in (",", "PP", "NP", "ADVP"):
        node = node.left
    return node.start


def _content_start(document: Document, verb: Node, following: list[Node]) -> int | None:
    """Find a statement or a quotation among what follows the verb."""
    words, leaves = document.words, document.leaves
    for node in following:
        if words[node.start] in "\"'" and (node.start == verb.end or words[node.start - 1] in ",:"):
            return node.start
        if node.label in _CLAUSES and _is_statement(document, node):
            return node.start
    if (
        words[verb.start] in SPEAKING and verb.parent
    ):  # "said in a letter that" may parse either way
        for index in range(verb.end, min(verb.parent.end, verb.end + _WIDEST)):
            quote = words[index] == '"' and words[index - 1] in ",:" and index + 2 < verb.parent.end
            if quote or (words[index], leaves[index].label) == ("that", "IN"):
                return index
            pronoun = words[index] in _SUBJECTS and leaves[index - 1].label[:2] == "NN"
            if pronoun and index + 1 < verb.parent.end and leaves[index + 1].label in FINITE_TAGS:
                return index  # "told the court he was ill"
            if leaves[index].label in FINITE_TAGS:
                break
    return None


def _content_end(document: Document, verb: Node, following: list[Node], said: int) -> int:
    """Stop at "said it was late and left", but not at "said it was late and we should leave"."""
    if joined := [x.start for x in following if x.start > said and x.label == "CC"]:
        return joined[0]
    end = max(following[-1].end, said + 1)
    conjunction = document.leaves[min(end, len(document.leaves) - 1)]
    second = conjunction.right if conjunction.label == "CC" else None
    if second and second.label == "S" and document.words[verb.start] in SPEAKING:
        speaks_too = not SPEAKING.isdisjoint(document.words[second.start : second.end])
        return (
            end
            if speaks_too or conjunction.start == document.sentence_of(end).start
            else second.end
        )
    return end


def _is_statement(document: Document, clause: Node) -> bool:
    """Tell what is said from an adverbial clause, a question or an infinitive."""
    if clause.label == "SBAR":
        opener = clause.children[0]
        return opener.label in ("S", "SBAR", "``") or document.words[clause.start] == "that"
    return verb_kind(document, clause.indices[:_WIDEST]) == "finite" and not any(
        child.label == "VP" and document.leaves[child.start].label in ("TO", "VBG", "VB")
        for child in clause.children
    )


def _aside_end(document: Document, sentence: Sentence, end: int) -> int:
    """Run to the next mark, and on through "..., citing the cost"."""
    words, leaves = document.words, document.leaves
    while end < sentence.end and words[end] not in ',;:"\u2014\u2013)':
        end += 1
    if end + 1 < sentence.end and words[end] == "," and leaves[end + 1].label == "VBG":
        stop = next(
            (n for n in range(end, sentence.end) if words[n] in ('"', "that")), sentence.end
        )
        gerund = next((x for x in leaves[end + 1].ancestors() if x.label == "S"), None)
        is_subject = gerund and label_of(gerund.right) == "VP"  # "..., moving it would cost more"
        return end if is_subject else stop
    return end
