import pytest

from streams.styles.apply import commands, is_take_back
from streams.styles.style import ALL, Change, Style
from tests.support.rewrites import styled


def pairs(table):
    lines = table.strip().splitlines()
    return [tuple(side.strip().replace("¶", "\n") for side in line.split("=>")) for line in lines]


PROSE = pairs("""
    Uh, the printer is out of paper. => The printer is out of paper.
    We could, um, paint the fence. => We could paint the fence.
    Well, um, I forgot. => Well, I forgot.
    If it rains, uh, we stay in. => If it rains, we stay in.
    Buy milk, um, rice and tea. => Buy milk, rice and tea.
    It was fine, um. Then it broke. => It was fine. Then it broke.
    Can you, can you send me the, the file? => Can you send me the file?
    I I think we went to the, to the wrong door. => I think we went to the wrong door.
    We're... We're nearly there. => We're nearly there.
    Put it on th- the shelf. => Put it on the shelf.
    Bring the, um, the keys. => Bring the keys.
    Can we move it to Tuesday? No Wednesday => Can we move it to Wednesday?
    It opens on Monday, sorry, on Friday. => It opens on Friday.
    Send it to John, I mean Jane. => Send it to Jane.
    Take three boxes, no, four boxes. => Take four boxes.
    Take the red one, no wait, the blue one. => Take the blue one.
    It is in the kitchen, no, in the garden. => It is in the garden.
    Turn left, no, right at the church. => Turn right at the church.
    Monday, no, Friday is fine. => Friday is fine.
    Come on Monday, scratch that, Friday. => Come on Friday.
    Good news. I'll bring cake. No, scratch that. I'll bring wine. => Good news. I'll bring wine.
    We are done. Ask Dr. Lee. Scratch that. => We are done.
    Hi Sam comma new line thanks for coming period => Hi Sam,¶Thanks for coming.
    Hi Sam, commer new line. Um, can we talk? => Hi Sam,¶Can we talk?
    Did you get the email question mark I sent it. => Did you get the email? I sent it.
    See you tomorrow period. => See you tomorrow.
    It works. Comma. But slowly. Full stop. => It works, but slowly.
    That is the plan, new paragraph, call me. => That is the plan.¶¶Call me.
    Thanks. New line. => Thanks.¶
    He called it, quote, a disaster, unquote. => He called it "a disaster".
    Ask, open quote, why, question mark, close quote. => Ask "why?"
    It is, open paren, sadly, close paren, late. => It is (sadly) late.
    Pack, colon, bullet point, socks, bullet point, a hat. => Pack:¶- Socks¶- A hat
    It is a well hyphen known fact. => It is a well-known fact.
    Are you in question mark => Are you in?
    It costs $10, no, $12. => It costs $12.
    We leave at five, no wait. At six. => We leave at six.
    We should. We should ask first. => We should ask first.
    I need, ah, more time. => I need more time.
    Question mark. => ?
    That went well, exclamation Mark. => That went well!
""")

UNCHANGED = """
    It was a long and difficult period.
    What is your notice period?
    Period dramas bore me.
    The period, however, was short.
    They were in the Edo period, I think.
    She has a colon infection, and colon cancer runs in the family.
    New line managers start on Monday.
    The company's new line sells well.
    Nike launches new line for kids.
    Read the next line.
    There is a huge question mark over the deal.
    The car came to a full stop.
    Use a comma, colon or dash.
    Export comma separated values.
    The closing bullet point is wrong.
    Please start a new paragraph here.
    Can you quote me a price?
    Please close quote requests quickly.
    I have to dash.
    He is, quote unquote, busy.
    She was taken to the ER.
    Uh huh, that is right.
    He said "um" a lot.
    The filter is 5 um wide.
    I know that that is true.
    What it is is a mess.
    If you can, you can leave.
    I told you, you should go.
    So do I, I think.
    It went on and on and on for hours.
    I know, I know.
    No, no, no, leave it.
    Who do I talk to to get in?
    We chose plan A, a safe one.
    I can't do Tuesday, sorry, Wednesday works.
    Is it Tuesday? No, Wednesday is the day.
    Not Monday, no, Friday.
    I have two, no one else does.
    I missed the call, sorry, the phone died.
    I was away on Monday, sorry, Jane.
    I am busy on Monday, sorry. Friday?
    I mean it.
    My arm itches. Don't scratch that.
    Be careful. The cat will scratch that, I know.
    Scratch that.
    It was a deep scratch that I got.
    They called a strike that the union opposed.
    It covers the 2020 to 2024 period.
    Payback period: five years.
    He suffers from irritable colon.
    Must dash, see you.
    They are building a completely new line, I hear.
    His fitness remains a serious question mark.
    There is a misplaced comma in line two.
    Thanks, Bob. I mean, Alice helped too.
    We waited for the bus. Sorry, for the delay.
    I was away on Monday, no, on purpose.
    Ah, I see.
    Lynn would question Mark about it.
    Um acht Uhr geht er nach Hause.
    Er dreht sich um, und sie lacht.
    Um, dois, três.
    Eu tenho um carro.
    Er is een probleem.
    你好，世界。
"""

OTHER_LANGUAGES = [
    ("de", "Ich komme, äh, um acht Uhr.", "Ich komme um acht Uhr."),
    ("de", "Hallo Anna Komma neue Zeile wie geht es Fragezeichen", "Hallo Anna,\nWie geht es?"),
    ("de", "Wir sehen uns morgen Punkt", "Wir sehen uns morgen."),
    ("de", "Das ist ein wichtiger Punkt.", None),
    ("de", "Wir kommen Punkt acht, und das Komma fehlt.", None),
    ("fr", "Euh, tu viens demain point d'interrogation", "Tu viens demain ?"),
    ("fr", "Bonjour virgule à la ligne merci pour tout.", "Bonjour,\nMerci pour tout."),
    ("fr", "Il pêche à la ligne, et c'est un bon point.", None),
    ("fr", "Et vous ? C'est mon point de vue.", None),
    ("es", "Eh, hola, coma, nos vemos mañana, punto.", "Hola, nos vemos mañana."),
    ("es", "Muy bien punto y aparte gracias por todo.", "Muy bien.\n\nGracias por todo."),
    ("es", "Está en coma, y ese es el punto.", None),
    ("it", "Um, non che sia una new line, comma.", None),
]

TERMINAL = pairs("""
    Git push dash dash force, origin fix slash menu. => git push --force origin fix/menu
    L S dash L A slash etc. => ls -la /etc
    CD dot dot slash docs. => cd ../docs
    Git branch dash are. => git branch -r
    Git add dot. => git add .
    Dot slash configure dash dash dry dash run. => ./configure --dry-run
    Docker dash compose up dash D. => docker-compose up -d
    Git commit dash M, quote, fix it, quote. => git commit -m "fix it"
    RM star dot log and and echo done. => rm *.log && echo done
    CD tilde slash my underscore notes. => cd ~/my_notes
    Kill dash nine 412. => kill -9 412
    Um, make, new line, make install.¶ => make make install
""")


@pytest.mark.parametrize("language", ["en", "auto"])
@pytest.mark.parametrize(("heard", "written"), PROSE)
def test_prose(heard, written, language):
    assert styled(heard, Style.PROSE, language) == written


@pytest.mark.parametrize("heard", [line.strip() for line in UNCHANGED.strip().splitlines()])
def test_look_alikes_stay(heard):
    assert styled(heard, Style.PROSE, "auto") == heard


def test_german_stays_when_the_setting_says_english():
    heard = "Wir treffen uns um acht, und er kommt auch."
    assert styled(heard, Style.PROSE, "en") == heard


@pytest.mark.parametrize(("language", "heard", "written"), OTHER_LANGUAGES)
def test_other_languages(language, heard, written):
    assert styled(heard, Style.PROSE, language) == (written or heard)
    assert styled(heard, Style.PROSE, "auto") == (written or heard)


@pytest.mark.parametrize(
    ("heard", "written"),
    [("Um, yeah.", "Yeah"), ("Late. Go on.", "Late. Go on"), ("Why?", "Why?"), ("So...", "So...")],
)
def test_chat_has_no_final_full_stop(heard, written):
    assert styled(heard, Style.CHAT, "auto") == written


@pytest.mark.parametrize(("heard", "written"), TERMINAL)
def test_terminal(heard, written):
    assert styled(heard, Style.TERMINAL, "auto") == written


@pytest.mark.parametrize(
    ("change", "heard"),
    [
        (Change.FILLERS, "Um, yes."),
        (Change.STUTTERS, "I, I agree."),
        (Change.CORRECTIONS, "On Monday, no, Friday. Scratch that."),
        (Change.PUNCTUATION, "Yes, comma, please."),
        (Change.NUMBERS, "It is forty two percent."),
        (Change.ADDRESSES, "Go to example dot com."),
    ],
)
def test_each_change_can_be_turned_off(change, heard):
    assert styled(heard, Style.PROSE, "en", ALL - {change}) == heard
    assert styled(heard, Style.PROSE, "en", {change}) != heard


def test_a_decimal_comma_is_no_command_even_with_numbers_off():
    heard = "Es sind drei Komma fünf Meter."
    assert styled(heard, Style.PROSE, "de", ALL - {Change.NUMBERS}) == heard


def test_only_scratch_that_alone_takes_back():
    assert is_take_back("Scratch that.", "auto")
    assert is_take_back("Um, no, scratch that!", "en")
    assert is_take_back("Streich das.", "de")
    assert not is_take_back("Do not scratch that.", "en")
    assert not is_take_back("Scratch that. Hello.", "en")
    assert not is_take_back("", "auto")


def test_the_decoder_listens_only_for_what_would_be_obeyed():
    assert "new paragraph" in commands(Style.PROSE, "auto")
    assert "neue Zeile" in commands(Style.CHAT, "de")
    assert "slash" in commands(Style.TERMINAL, "en")
    assert not commands(Style.VERBATIM, "en")
    assert not commands(Style.PROSE, "ja")
    assert not commands(Style.PROSE, "en", ALL - {Change.PUNCTUATION})
