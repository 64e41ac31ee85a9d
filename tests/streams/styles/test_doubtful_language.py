"""With the language on auto, nothing is dropped that is a word in another."""

import pytest

from streams.engine.events import Final
from streams.styles.apply import style_final
from streams.styles.language import TABLES
from streams.styles.style import Style
from tests.support.rewrites import cases, styled

KEPT = """
Er is koffie.
Is er?
Sorry, er is iets mis.
Wat is er in de meeting over to do gezegd?
Het is of of, zei hij.
Er I klar?
Her er to katte.
Filmen er The Lord of the Rings.
Svaret er yes.
Det er for at se, hvad der er.
Hun er for for sent ude.
Er war in New York.
Um sechs, please.
Er hat Recht.
Comprei um notebook.
Um, talvez.
Vamos em frente, por favor.
Está em casa.
To to samo.
Il cane è in coma, eh.
Heu de venir.
That is what they said. Er is niemand thuis.
"""
ENGLISH = """
Um, okay. | Okay.
Um, yes. | Yes.
Er, I think so. | I think so.
Uh, Kubernetes. | Kubernetes.
So um we should go. | So we should go.
We could er try again. | We could try again.
Um, Kubernetes. That is the one. | Kubernetes. That is the one.
Um, is it on Van Ness? | Is it on Van Ness?
"""


@pytest.mark.parametrize(("heard", "written"), cases(KEPT + ENGLISH))
def test_sentences(heard, written):
    assert styled(heard, Style.PROSE, "auto") == written


def test_a_language_that_the_model_names_is_a_guess_too():
    assert (
        style_final(Final("Er is koffie.", (), 0, "en"), Style.PROSE, "auto").text
        == "Er is koffie."
    )
    assert styled("Er Kubernetes is fine.", Style.PROSE, "en") == "Kubernetes is fine."


def test_a_command_keeps_a_foreign_message():
    said = "git commit dash M quote er is koffie quote"
    assert styled(said, Style.TERMINAL, "auto") == 'git commit -m "er is koffie"'


@pytest.mark.parametrize("code", TABLES)
def test_a_word_that_tells_a_language_is_in_no_other_table(code):
    others = (table.common | table.shared for other, table in TABLES.items() if other != code)
    assert not TABLES[code].common & TABLES[code].shared.union(*others)
