"""English."""

from streams.styles.tables.table import Table, words

WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")
DAYS = WEEKDAYS | words("today tomorrow tonight yesterday")
MONTHS = words(
    "january february march april may june july august september october november december"
)
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
SCALES = words("hundred thousand million billion")
NUMBERS = SCALES.union(DIGITS) | words("""
    ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty
    forty fifty sixty seventy eighty ninety first second third fourth fifth sixth seventh eighth
    ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth
    nineteenth twentieth thirtieth
""")
SUBJECTS = words("""
    i we he she they i'm i'll i've i'd we're we'll we've we'd he's he'll she's she'll they're
    they'll they've you're you'll you've it's it'll that's there's let's
""")
QUESTION_WORDS = words("what when where why who how")
NEGATIONS = words("""
    not never cannot can't don't doesn't didn't won't isn't aren't wasn't weren't couldn't wouldn't
    shouldn't haven't hasn't
""")
AUXILIARIES = (NEGATIONS - {"not", "never"}) | words(
    "am is are was were has have had do does did can could will would shall should must might"
)
DETERMINERS = words("""
    a an the this that these those my your his her its our their another each every any some no
    which whose
""")
PREPOSITIONS = words("""
    of in on at to for with without by from about over under into after before between during per
    until near behind above below than as
""")
CONJUNCTIONS = words("and but or so because if although though unless while since")
LINKS = CONJUNCTIONS | QUESTION_WORDS | words("that which whether as before after until once")
FORMS_OF_I = words("i i'm i'll i've i'd")

SHARED = words("""
    a i is in on of to at as so no do we he me my an am or if be by for was has had have her him his
    all also are been can did does just like man men may off old one out over under want will ten
    six million billion second get got let long more most must see set start stop test time up us
    use end far hold job last mail met mind open plan post side sort still team sorry ok okay hi hey
    oh cool new line comma period question quote colon dot dash slash bullet go come die red room
    list send bring give take make made sure fine but best word hand hat war son point pour plus
    favor till van ton bin dig den sin non hay min card phone check home date order
""")

ENGLISH = Table(
    common=(SUBJECTS | QUESTION_WORDS | DAYS | NEGATIONS | NUMBERS | words("""
        the and it you that this with were would should could your our they them there here from
        about some any yeah yes yep nope thanks thank please hello dear good great well right maybe
        think know need needs sounds works now then very really scratch paragraph exclamation
        semicolon percent dollars their these those which because into than only other another each
        every much many something anything nothing everything someone everyone anyone actually
        probably perhaps basically anyway again already always never sometimes soon later after
        before between without through while until since though although during around going doing
        being getting having trying looking coming working thinking wondering waiting said say says
        tell told ask asked call called try tried look looks work find found mean meant feel felt
        thought knew guess agree wait went keep leave left put pick buy read write wrote talk meet
        move wanted needed seems might shall done gone able enough people thing things way day days
        week weeks month months year years hour hours morning afternoon evening night next little
        few both same wrong ready pretty quite too what's who's how's where's here's you'd gonna
        wanna sent show turn play help used using change changed finish finished remind remember
        forget forgot believe understand explain learn leaving leaves arrive bought sell sold pay
        paid spend spent cost costs took taken gave given came comes goes knows makes making takes
        taking wants likes liked love happy happen happened lost lose broke broken fixed water food
        house school family friend friends money number name place world life child children woman
        women company office answer reason idea book door car dinner lunch breakfast weather early
        late almost together outside inside above below across against instead either neither
        whether however otherwise currently recently usually finally exactly definitely certainly
        quickly small large short high low easy better worse several whole own such else yet ever
        twice down away back myself yourself itself whose whom january february march june july
        october
    """)) - SHARED,
    shared=SHARED,
    fillers=words("um umm ummm uh uhh uhm er erm"),
    fillers_with_meaning=words("um er ah"),
    after_word={
        "comma": ",",
        "commer": ",",  # The models' spellings, at times.
        "kammer": ",",
        "period": ".",
        "full stop": ".",
        "question mark": "?",
        "exclamation mark": "!",
        "exclamation point": "!",
        "colon": ":",
        "semicolon": ";",
        "semi-colon": ";",
        "semi colon": ";",
        "ellipsis": "...",
        "dot dot dot": "...",
    },
    between_words={"hyphen": "-", "dash": " – ", "em dash": "—", "forward slash": "/"},
    pairs={
        '"_"': (
            ("open quote", "open quotes", "begin quote", "quote"),
            ("close quote", "close quotes", "closed quote", "end quote", "end of quote", "unquote"),
        ),
        "(_)": (
            ("open parenthesis", "open parentheses", "open paren", "open bracket", "open brackets"),
            (
                *("close parenthesis", "close parentheses", "close paren", "close bracket"),
                *("close brackets", "closed parenthesis", "closed parentheses", "closed bracket"),
            ),
        ),
        "[_]": (("open square bracket",), ("close square bracket",)),
    },
    line_breaks={
        "new line": "\n",
        "newline": "\n",
        "next line": "\n",
        "new paragraph": "\n\n",
        "next paragraph": "\n\n",
        "bullet point": "\n-",
        "new bullet": "\n-",
        "next bullet": "\n-",
    },
    ambiguous=frozenset(
        ["period", "colon", "dash", "quote", "new line", "next line", "next paragraph", "ellipsis"]
    ),
    determiners=DETERMINERS,
    prepositions=PREPOSITIONS,
    modifiers=words("""
        word words say says said saying type types typed write add insert put use uses using
        remove delete called named spell missing extra stray single double big huge large little
        small long short brief whole entire brand same last next final first second third fourth
        one oxford serial trailing leading decimal inverted complete sudden abrupt real key strong
        major main new
        trial grace notice time waiting billing probation probationary transition cooling-off rest
        reporting review warranty holiday peak lunch study free class exam accounting retention
        payment rental blackout incubation recovery test victorian medieval jurassic sigmoid mad
    """),
    heads=words("""
        separated delimited character characters key keys symbol sign splice button placement
        manager managers item items drama dramas piece costume costumes pain cramps cancer surgery
        cam list lists format ends ended starts begins means
    """),
    verbs=AUXILIARIES | words("works suits sounds looks seems goes comes came went needs"),
    openers=SUBJECTS | QUESTION_WORDS | words("""
        the a an this that these those my our your it you there here please thanks thank let but
        and so if also then yes no see just can could would did do hope looking sorry best
    """),
    greetings=words("""
        hi hello hey dear good morning best kind warm regards thanks thank many cheers sincerely
        yours love
    """),
    closers=DAYS | words("""
        it you me us them him please thanks again soon now later here there too yet already well
        done ready late fine sure anyway instead though everyone everything
    """),
    leading=AUXILIARIES | SUBJECTS | CONJUNCTIONS | words("""
        think thought guess mean need needs want wanted wondering whether maybe just really very be
        been get got going said says
    """),
    asking=AUXILIARIES | QUESTION_WORDS | words("which whose any what's where's who's how's"),
    adjective_endings=("ous", "ive", "ful", "less", "able", "ible", "ical", "sary", "ced", "ted"),
    take_backs=("scratch that", "strike that"),
    listen_for=(
        # Not "comma" or "new line", which would take the place of "karma" and "new lion".
        *("semicolon", "question mark", "exclamation mark", "new paragraph"),
        *("bullet point", "open quote", "close quote"),
    ),
)  # fmt: skip
