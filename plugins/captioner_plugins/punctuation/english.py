"""What English words say about the marks around them."""

from captioner.domain.languages import NAMES


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TITLES = _words("mr mrs ms dr mister missus")
NEVER_LAST = TITLES | _words(
    "a an the and or but nor of my your our their its whose every very than as if because although whether into onto "
    "upon from with at by for to among between towards toward during i he she we they i'm i've i'll i'd he's she's "
    "it's we're they're you're we've we'll that's there's"
)
SELDOM_LAST = _words(
    "in on about that which who whom when where while is are was were be been being am has have had will would shall "
    "should can could may might must his some any no such most quite so just these those how what like"
)
SUBJECTS = _words(
    "i he she it we you they there i'm i've i'll i'd he's she's it's we're we've we'll you're you'll they're that's "
    "there's let's"
)
OPENERS = SUBJECTS | _words(
    "the this these but then now so yes no oh well what why how however meanwhile nevertheless please thank let "
    "here do don't if when after my our his"
)
SELDOM_FIRST = _words(
    "of to which whom whose than or nor with into from by that who where because until is was were are has had have "
    "would be been not at like without through"
)
AFTER_COMMA = _words("but which although though whereas however especially including said")
BEFORE_COMMA = _words("yes oh well however meanwhile nevertheless moreover indeed okay hello alas therefore besides")

AUXILIARIES = _words(
    "am is are was were do does did can could will would shall should may might must have has isn't aren't wasn't "
    "weren't don't doesn't didn't can't couldn't won't wouldn't shouldn't haven't hasn't"
)
ASKED_OF = _words("i you he she it we they there this that anyone anybody your the")
QUESTION_WORDS = _words("who what when where why how which whose")
QUESTION_OPENERS = _words("who's what's where's how's")

# Only those that are not also common words, as "may", "march", "polish" and "turkey" are.
CAPITALISED = (
    _words(
        "i i'm i've i'll i'd god christ jesus christian christmas easter bible muslim jewish "
        "monday tuesday wednesday thursday friday saturday sunday "
        "january february april june july august september october november december "
        "africa african america american americans asia asian australia australian europe european "
        "britain british england scotland scottish wales ireland irish france germany spain portugal italy greece "
        "russia poland sweden norway denmark switzerland austria canada canadian mexico brazil egypt india indian "
        "japan korea pakistan ukraine israel iran iraq nigeria kenya atlantic "
        "london paris berlin rome madrid moscow washington york chicago boston california texas tokyo beijing delhi "
        "mumbai hyderabad"
    )
    | TITLES
    | {name.lower() for name in NAMES.values() if " " not in name} - {"polish"}
)
