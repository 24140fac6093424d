"""The words that an organisation and its logs are made of. Staff and intruders draw on the same."""

from random import Random

FIRST_NAMES = (
    "Ada", "Amir", "Anika", "Bao", "Bea", "Cem", "Chidi", "Dana", "Dev", "Edda", "Emil", "Farah",
    "Finn", "Gita", "Goran", "Hana", "Hugo", "Ines", "Ivo", "Jana", "Joel", "Kai", "Kira", "Lars",
    "Lena", "Mara", "Milo", "Nadia", "Nils", "Oda", "Omar", "Pia", "Quinn", "Rafa", "Rina", "Sami",
    "Sol", "Tara", "Teo", "Uma", "Vera", "Wim", "Yara", "Zeno",
)  # fmt: skip
SURNAMES = (
    "Abara", "Aldous", "Bakker", "Brandt", "Calder", "Castell", "Dahl", "Demir", "Eklund", "Ferro",
    "Fontaine", "Garro", "Haddad", "Holm", "Ibarra", "Ivers", "Jansen", "Joshi", "Kaplan", "Kovac",
    "Lindqvist", "Lucero", "Marsh", "Moreau", "Nakano", "Novak", "Okafor", "Orlov", "Pasha",
    "Petrov", "Quill", "Rahal", "Reyes", "Sato", "Serrano", "Tanaka", "Thorne", "Ulrich", "Varga",
    "Vidal", "Weller", "Yilmaz", "Zoric",
)  # fmt: skip
DEPARTMENTS = ("sales", "finance", "engineering", "support", "legal", "marketing", "operations")
SERVER_ROLES = ("app", "db", "file", "build", "print", "backup")
_COUNTRIES = ("DE", "DE", "DE", "NL", "FR", "GB", "US", "PL", "ES", "SG", "BR", "IN")

_STEMS = (
    "amber", "birch", "cedar", "delta", "ember", "fjord", "glen", "harbor", "iris", "juniper",
    "kestrel", "lumen", "maple", "north", "onyx", "pine", "quartz", "ridge", "slate", "tide",
    "umber", "vale", "willow", "yarrow", "zephyr",
)  # fmt: skip
_TRADES = (
    "apps", "cloud", "data", "desk", "docs", "forms", "freight", "hub", "labs", "link", "mail",
    "media", "print", "soft", "sync", "systems", "tools", "works",
)  # fmt: skip
_GADGETS = ("agent", "client", "helper", "loader", "reader", "setup", "sync", "update", "viewer")
_TOPICS = (
    "budget", "contract", "forecast", "invoice", "minutes", "offer", "order", "payroll", "plan",
    "quote", "report", "review", "roadmap", "schedule", "shipment",
)  # fmt: skip

# A name, its parent, its signer and its arguments.
PROGRAMS = (
    ("outlook.exe", "explorer.exe", "Microsoft", ""),
    ("excel.exe", "explorer.exe", "Microsoft", "/dde"),
    ("winword.exe", "explorer.exe", "Microsoft", "/n"),
    ("msedge.exe", "explorer.exe", "Microsoft", "--profile-directory=Default"),
    ("msedge.exe", "msedge.exe", "Microsoft", "--type=renderer"),
    ("teams.exe", "explorer.exe", "Microsoft", "--system-initiated"),
    ("acrord32.exe", "outlook.exe", "Adobe", "/o"),
    ("code.exe", "explorer.exe", "Microsoft", "--reuse-window"),
    ("git.exe", "code.exe", None, "fetch --prune"),
    ("powershell.exe", "explorer.exe", "Microsoft", "-NoProfile -File logon.ps1"),
    ("cmd.exe", "explorer.exe", "Microsoft", "/c ipconfig /all"),
    ("7z.exe", "explorer.exe", None, "x archive.zip"),
)
SURVEYS = (
    ("net.exe", 'group "Domain Admins" /domain'),
    ("nltest.exe", "/dclist:"),
    ("whoami.exe", "/all"),
    ("net.exe", "view /all"),
    ("systeminfo.exe", ""),
)
DUMPS = (
    ("procdump.exe", "-accepteula -ma lsass.exe out.dmp"),
    ("rundll32.exe", "comsvcs.dll, MiniDump 684 out.dmp full"),
    ("taskmgr.exe", "/4"),
)
OFFICE_CALLS = ("MailItemsAccessed", "FileAccessed", "FileModified", "FileDownloaded")
OWN_CHANGES = ("password_changed", "profile_edited", "signature_edited", "terms_accepted")
CLOUD_CALLS = ("GetObject", "PutObject", "ListBuckets", "DescribeInstances")
WORK = (
    "Pilot of a supplier's tool",
    "Remote maintenance by a supplier",
    "Security exercise",
    "Migration by a contractor",
    "Audit by an outside firm",
)


def token(random: Random, digits: int) -> str:
    return f"{random.getrandbits(4 * digits):0{digits}x}"


def firm(random: Random) -> str:
    return random.choice(_STEMS) + random.choice(_TRADES)


def domain(random: Random) -> str:
    return f"{firm(random)}.{random.choice(('example', 'test', 'invalid'))}"


def tool(random: Random) -> str:
    """The name of a program that few people have."""
    return f"{random.choice(_STEMS)}{random.choice(_GADGETS)}.exe"


def topic(random: Random) -> str:
    return f"{random.choice(_TOPICS)} {random.randrange(100, 1000)}"


def document(random: Random) -> str:
    return f"{topic(random).replace(' ', '-')}.{random.choice(('docx', 'xlsx', 'pdf', 'zip'))}"


def outside_address(random: Random) -> str:
    """From the ranges that are set aside for documentation."""
    return f"{random.choice(('192.0.2', '198.51.100', '203.0.113'))}.{random.randrange(1, 255)}"


def country_of(address: str) -> str:
    return _COUNTRIES[int(address.rpartition(".")[2]) % len(_COUNTRIES)]
