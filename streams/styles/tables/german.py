"""German."""

from streams.styles.tables.table import Table, words

GERMAN = Table(
    common=words("""
        und ist nicht wir eine einen einem einer für auf zu sich auch aber oder bitte danke nein
        liebe lieber uhr heute haben habe wird schon geht dir zum zur äh ähm fragezeichen
        ausrufezeichen doppelpunkt neue neuer zeile absatz prozent zwei drei fünf sechs sieben neun
        zehn zwanzig hundert ich sie mich dich nach aus über wenn dass jetzt sehr kein keine werden
        können müssen muss gibt vielleicht wieder immer etwas nichts diese dieser komme kommt kommst
    """),
    shared=words("""
        der die das den dem des ein mit von wie was ja hallo morgen kann sind noch gut mir uns bis
        im komma punkt vier acht er es du um in an am so da hat war bin man als also hier wo vor bei
        nur mal alle alles dann mein
    """),
    fillers=words("äh ähm ähh äähm öh öhm ehm"),
    after_word={
        "komma": ",",
        "punkt": ".",
        "fragezeichen": "?",
        "ausrufezeichen": "!",
        "ausrufungszeichen": "!",
        "doppelpunkt": ":",
        "semikolon": ";",
        "strichpunkt": ";",
    },
    between_words={"bindestrich": "-", "gedankenstrich": " – ", "schrägstrich": "/"},
    pairs={
        "„_“": (
            ("anführungszeichen auf", "anführungszeichen unten", "zitat anfang"),
            ("anführungszeichen zu", "anführungszeichen oben", "zitat ende"),
        ),
        "(_)": (("klammer auf",), ("klammer zu",)),
    },
    line_breaks={
        "neue zeile": "\n",
        "neuer absatz": "\n\n",
        "aufzählungspunkt": "\n-",
        "aufzählungszeichen": "\n-",
    },
    ambiguous=frozenset(["punkt"]),
    determiners=words("""
        der die das den dem des ein eine einen einem einer kein keine keinen dieser diese dieses
        diesen diesem jeder jede jedes jeden mein meine dein deine sein seine unser unsere welcher
    """),
    prepositions=words("mit ohne im am zum zur vom beim ins für per pro nach vor bei zu"),
    modifiers=words("""
        wort großes großen dickes fehlendes guter wichtiger wichtigen letzter letzten nächster
        nächsten erster zweiter dritter wunder springende
    """),
    heads=words("fehlt setzen gesetzt getrennt"),
    verbs=words("ist sind war hat wird muss kann steht gehört"),
    openers=words("ich wir du er es wie was wann wo danke bitte vielen das die der dass aber und"),
    greetings=words("hallo liebe lieber sehr guten viele beste mit danke"),
    closers=words("morgen heute dir mir uns dich mich gut bald nicht da hier"),
    take_backs=("streich das", "streiche das"),
    listen_for=("Fragezeichen", "Ausrufezeichen", "Doppelpunkt", "neue Zeile", "neuer Absatz"),
    capital_nouns=True,
)  # fmt: skip
