"""French."""

from streams.styles.tables.table import Table, words

FRENCH = Table(
    common=words("""
        est nous vous une aux avec dans cette c'est j'ai suis sont très oui merci bonjour
        demain ça euh virgule d'interrogation d'exclamation ligne nouvelle nouveau paragraphe
        d'accord deux trois quatre cinq sept huit neuf dix vingt trente heures ils elles être avoir
        était tout tous aussi peut peux veux faut fait comme chez aujourd'hui pourquoi beaucoup
        votre notre n'est qu'il viens quarante cinquante soixante
    """),
    shared=words("""
        le la les et je tu il elle on un de des du au pas sur qui que ce mais salut à a en ne se me
        te y si ou où par plus mon ma ton ta son sa bien va non mes ses lui moi toi point pour
    """),
    fillers=words("euh euhh heu"),
    fillers_with_meaning=words("heu"),
    after_word={
        "virgule": ",",
        "point": ".",
        "point final": ".",
        "point d'interrogation": " ?",
        "point d'exclamation": " !",
        "deux points": " :",
        "deux-points": " :",
        "point virgule": " ;",
        "point-virgule": " ;",
        "points de suspension": "...",
    },
    between_words={"trait d'union": "-", "barre oblique": "/"},
    pairs={
        "« _ »": (
            ("ouvrez les guillemets", "ouvrir les guillemets"),
            ("fermez les guillemets", "fermer les guillemets"),
        ),
        "(_)": (
            ("ouvrez la parenthèse", "ouvrir la parenthèse"),
            ("fermez la parenthèse", "fermer la parenthèse"),
        ),
    },
    line_breaks={
        "à la ligne": "\n",
        "nouvelle ligne": "\n",
        "nouveau paragraphe": "\n\n",
        "nouvelle puce": "\n-",
    },
    ambiguous=frozenset(["point", "point final", "deux points", "à la ligne", "nouvelle ligne"]),
    determiners=words("""
        le la les un une des du au aux ce cet cette ces mon ma ton ta son sa notre votre leur chaque
        quel quelle aucun aucune d'un d'une qu'un
    """),
    prepositions=words("de à en sans avec par sur pour après avant"),
    modifiers=words("""
        mot bon gros grand petit petite premier dernier deuxième seul même rond pêche pêcher aller
        va passer passe retour marqué gagné perdu ai a reste
    """),
    heads=words("manque flottante"),
    verbs=words("est sont était a sera"),
    openers=words("je j'ai nous vous tu il elle on c'est merci comment mais et"),
    greetings=words("bonjour bonsoir salut cher chère madame monsieur cordialement merci bien"),
    closers=words("demain aujourd'hui bientôt bien merci toi moi ici"),
    take_backs=("efface ça", "effacez ça"),
    listen_for=("virgule", "point d'interrogation", "point d'exclamation", "nouveau paragraphe"),
)  # fmt: skip
