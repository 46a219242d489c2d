"""Each case marks the expected Arg1 as <...> and Arg2 as {...}, in a text of one kind."""

import re
import textwrap
from dataclasses import replace

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

import crfdisc
from crfdisc import Document
from crfdisc.syntax.sentences import split_text

ROOMS = ", ".join(
    f"the {part} of the {room}"
    for part in ("walls", "lamps", "shelves", "vents", "drains", "steps", "rails", "signs", "taps", "gates")
    for room in ("barn", "dairy", "stable", "mill", "lodge", "forge")
)  # fmt: skip
CASES = {
    "labels": [
        "<We dropped Tab. S4> because {its totals were wrong}.",
        "<The bound in Thm. 3 holds> if {the weights are positive}.",
        "<The term in Eq. (7) vanishes> when {the field is flat}.",
    ],
    "unlisted abbreviations": [
        "<We phoned Supt. Okoye> because {the alarm had failed}.",
        "<The max. depth fell> after {the dam was opened}.",
        "<They walked five mins. to the stop> because {the road was shut}.",
        "<I will call on Thurs. evening> if {the parts arrive}.",
        "<The Quercus spp. seedlings wilted> when {the frost came}.",
        "<She left the Biol. Department> because {the grant ended}.",
        "<He earned a B.Eng. in Leeds> before {he joined the firm}.",
        "<The judge cited Cal. Civ. Proc. Code 425> because {the claim was weak}.",
    ],
    "abbreviations that end a sentence": [
        "They sell nails, glue, etc. <Everyone shops there> because {it is cheap}.",
        "She works for Tarn Inc. <Her brother left> because {the pay was low}.",
        "<The doors open at 9 a.m.> However, {the talks start later}.",
    ],
    "single letters": [
        "The patients took vitamin K. <Most of them recovered> after {the dose was raised}.",
        "We chose plan B. <Nobody complained> because {it was cheaper}.",
        "<We thanked Olga I. Marsh> because {she found the error}.",
    ],
    "notes after the stop": [
        "Salt raises blood pressure.4 <Doctors warn patients> when {they eat too much}.",
        "The tower leans.[c] <It was closed> after {a stone fell}.",
        "The tower leans.[citation needed] <It was closed> after {a stone fell}.",
        "<Rents rose quickly>. (Ito & Berg, 2011) However, {few tenants moved}.",
        "Bees dance.\u00b3 <They stop> when {the sun sets}.",
    ],
    "emoji, ellipses and names": [
        "What a day \U0001f605 <We got soaked> because {the tent leaked}.",
        "Loved it!\U0001f389 <We will return> when {the pool opens}.",
        "<The cake was . . . dry> because {I forgot the milk}.",
        "<I used Yahoo! for years> because {it was free}.",
    ],
    "sentences in brackets": [
        "<The boat (made of oak. Painted twice) sank> after {it hit a rock}.",
    ],
    "headings and lines": [
        "Why the harbour wall must be rebuilt this year\n<The stones shift> when {the tide is high}.",
        "The bed was soft\n<We left early> because {the heating failed}\nParking is free",
        "the bed was soft and wide\n<we left> because {it rained}\nparking is free",
        ".START\n\n<Shares fell> after {the merger failed}.",
    ],
    "lists": [
        "To do:\n1. <Shut the valve> before {you cut the pipe}.\n2. Dry it.",
        "(a) Rent is due monthly.\n(b) <The lease ends> if {the rent is late}.",
        "\u2022 Pack light\n\u2022 <Call us> when {you land}",
        "1) Peel the pears 2) <Stew them> until {they are soft} 3) Add cream",
    ],
    "markup": [
        "Good start.[br /][br /]<I left> because {the ending dragged}.",
        "**Mind the step.** <It is slippery> when {it rains}.",
        "<The fan is **very** loud> because {a blade is bent}.",
    ],
    "words": [
        "<The match was moved> be-\ncause {the pitch had flooded}.",
        "<The match was moved> be\u00adcause {the pitch had flooded}.",
        "<The match was moved> be\u200bcause {the pitch had flooded}.",
        "<We ate a light meal>. Speci\ufb01cally, {we had soup}.",
        "<i stayed home> coz {it was raining}",
    ],
    "long sentences": [
        f"<The keeper shall clean {ROOMS} and the yard> until {{the season ends}}.",
        f"If {{the storm damages {ROOMS} or the yard}}, <the owner shall pay the bill>.",
    ],
}


def letters(text):
    return "".join(filter(str.isalnum, str(text)))


@pytest.mark.parametrize(
    "marked",
    [pytest.param(x, id=f"{kind} {n}") for kind in CASES for n, x in enumerate(CASES[kind])],
)
def test_the_arguments_of_messy_text(parser, marked):
    wanted = [letters(re.search(x, marked, re.S)[1]) for x in ("<(.*)>", r"\{(.*)\}")]
    found = parser(re.sub("[<>{}]", "", marked).replace("[br /]", "<br />"))
    assert wanted in [[letters(each.arg1), letters(each.arg2)] for each in found], list(found)


STORY = (
    "Our well-known guide met the Prime Minister at the old University of Leeds library in May. "
    "The long-term plan failed when I told Dr. Ames about the 12. It was a follow-up to the "
    "New Deal, and The Times said so."
)


@given(st.integers(45, 110), st.sampled_from(["\n", "\r\n"]))
def test_hard_wrapping_changes_no_token_or_sentence(width, newline):
    def view(text):
        document = split_text(Document("x", text))
        return document.words, [(each.start, each.opens_paragraph) for each in document.sentences]

    wrapped = textwrap.fill(STORY, width).replace("\n", newline)
    assert view(f"{wrapped}{newline * 2}{wrapped}") == view(f"{STORY}\n\n{STORY}")


def test_long_lines_are_paragraphs():
    found = split_text(Document("x", "We rowed out. The lake was calm.\nThen it rained. We left."))
    assert [each.opens_paragraph for each in found.sentences] == [True, False, True, False]


@pytest.mark.parametrize(
    ("text", "arg1", "arg2"),
    [
        ("We stopped because the effect was clear (p < 0.01).", "We stopped", "the effect was clear (p < 0.01)"),
        ('"Winter" closed early because nobody liked "the end".', '"Winter" closed early', 'nobody liked "the end"'),
        ("We left (because it rained).", "We left", "it rained"),
        ("I laughed when he called it \u2018art\u2019.", "I laughed", "he called it \u2018art\u2019"),
    ],
)  # fmt: skip
def test_brackets_and_quotes_stay_in_pairs(parser, text, arg1, arg2):
    [relation] = parser(text)
    assert (relation.arg1.text, relation.arg2.text) == (arg1, arg2)


@given(
    st.lists(
        st.sampled_from(["we left", "because it rained", "but", "(", ")", ",", "."]), max_size=14
    )
)
def test_no_argument_has_a_lone_bracket(parser, parts):
    for relation in parser(" ".join(parts), non_explicit=True):
        assert all(x.text.count("(") == x.text.count(")") for x in (relation.arg1, relation.arg2))


def test_the_scorers_convention_leaves_the_edges_bare(cli, parser):
    text = "We stopped because the effect was clear (p < 0.01)."
    assert '(p < 0.01"' in cli("segment", "-", "--format", "conll", stdin=text.encode()).out
    [found] = analysis = parser(text)
    bare = crfdisc.Span(analysis.document, found.arg2.indices[:-1])
    gold = crfdisc.Annotation(analysis.document, (replace(found, arg2=bare),))
    assert crfdisc.evaluate([gold], parser, official=True)["explicit", "both"].f1 == 1


def test_a_printed_tree_reads_back(parser):
    [sentence] = parser("It is in C:\\ (see f(x) :) there.").document.sentences
    assert nltk.Tree.fromstring(str(sentence.tree)) == sentence.tree
    assert Document.from_trees([str(sentence.tree)]).sentences[0].parse == sentence.parse
