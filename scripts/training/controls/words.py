"""Text for rendered pages."""

import re
from random import Random


def phrases(listing: str) -> list[str]:
    return re.split(r" \| |\n +", listing.strip())


LABELS = phrases("""
    Email | Email address | Username | Password | Confirm password | First name | Last name | Full name | Phone
    Mobile number | Company | Address | City | Postcode | Country | Date of birth | Website | Card number | Expiry
    Amount | Subject | Message | Notes | Title | Project name | API key | Host | Port | Search | Quantity
    Coupon code | Role | Language | Time zone | Vorname | Adresse | Nombre | Description | Account ID | Your name
    Category | Status
""")
ACTIONS = phrases("""
    Save | Cancel | Submit | Sign in | Log in | Sign up | Continue | Next | Back | Delete | Create account
    Get started | OK | Apply | Send message | Add to cart | Learn more | Download | Upload file | Reset | Search
    Edit | Close | Save changes | Continue with Google | Sign in with Apple | Skip | Done | Try again | Buy now
    Export | New project | Speichern | Enviar | Subscribe | Register | Go | Share | Remove | View details | Checkout
    Yes | No | Use phone number | Start free trial | Primary | Secondary | Success | Danger | Warning | Info | Dark
    View | Add | Filter | Follow | Print | Copy | Retry | Confirm | Upgrade | Pay $49.00 | + New | 保存 | Отправить
""")
PLACES = phrases("""
    Home | Dashboard | Orders | Products | Customers | Reports | Settings | Profile | Billing | Security
    Notifications | Help | About | Pricing | Blog | Contact | Team | Overview | Activity | Files | Inbox | Calendar
    Analytics | General | Advanced | Privacy | Account | Integrations | Logs | Members | Library | Forgot password?
    Terms of use | Error log
""")
OPTIONS = phrases("""
    Remember me | I agree to the terms | Send me updates | Keep me signed in | Dark mode | Wi-Fi | Standard
    Express | Monthly | Yearly | Yes | No | Other | Email | SMS | Public | Private | Enable notifications
    Auto-renew | Small | Medium | Large | Germany | Canada | English | Admin | Viewer | Pending | Active | Paid
    Draft | New
""")
WAYS_IN = phrases("""
    Continue with Google | Sign in with Apple | Log in with Facebook | Sign up with email | Use single sign-on
    Connect with GitHub | Twitter | Email | Continue as guest | Use my phone number
""")
STATUSES = phrases("""
    Active | Pending | Paid | Draft | New | Online | Offline | Beta | Pro | Shipped | Overdue | In progress | Done
    Primary | Secondary | Success | Danger | Warning | Info | Dark | Admin | High | Low | v2.4.1 | +12% | 3 | 12 | 99+
    Approved | On hold | Design | 4 unread | Free | Sale
""")
AFFIXES = ["@", "$", "€", "%", "kg", ".com", ".00", "https://", "+44", "USD", "@example.org", "per month", "Name", "To"]
PROSE = phrases("""
    the | a | your | our | with | for | and | of | to | in | new | all | every | team | account | project | data
    report | order | time | week | today | can | will | is | are | keep | make | find | see | use | share | manage
    review | update | simple | fast | secure | people | work | plan | page | list | from | about | more | when | you
    we | it | this | that | change | invite | track | monthly | results | customers
""")
NAMES = phrases("""
    maria | chen | okafor | lars | priya | tom | ana | yusuf | kim | novak | sam | lee | olga | ravi
""")
HOSTS = ["example.com", "example.org", "mail.exmaple", "test.local", "example", "corp.example.net"]
# Enough of each script to give its look. The first two run from right to left.
ALPHABETS = [
    "ابتجدرسعفكلمنهوي",
    "אבגדהוחילמנסערשת",
    "абвгдежзиклмнопрсту",
    "设置账户名称保存",
    "설정계정이름저장",
    "กขคงจดตนบมยรลวาเ",
]
ERRORS = phrases("""
    This field is required | Enter a valid phone number | Passwords do not match | Must be 8 characters or longer
    That address is already in use | Pflichtfeld fehlt | Ce champ est obligatoire | Card was declined | Invalid date
    Only letters and digits are allowed | 400 quantity must be positive | Choose a shorter name
    We could not find that code | Introduce un correo válido | Too many attempts, wait a minute
    Value out of range (1-99)
""")


def sentence(random: Random, low: int, high: int) -> str:
    return " ".join(random.choices(PROSE, k=random.randint(low, high))).capitalize()


def number(random: Random) -> str:
    return str(random.choice([random.randint(0, 9), random.randint(10, 99), random.randint(100, 9999), 2.5, 0.75, -1]))


def value(random: Random) -> str:
    first, last = random.sample(NAMES, 2)
    number = random.randint
    return random.choice(
        [
            f"{first}.{last}@{random.choice(HOSTS)}",
            f"{first}@{random.choice(HOSTS)}",
            f"{first} {last}".title(),
            first.title(),
            f"{first}_{number(1, 999)}",
            f"{number(1, 31):02}/{number(1, 14):02}/{number(1950, 2030)}",
            f"+{number(1, 99)} {number(100, 999)} {number(10000, 999999)}",
            f"{number(1, 9999)}.{number(0, 99):02}",
            f"{last[:3].upper()}-{number(1000, 99999)}",
            f"https://{random.choice(HOSTS)}/{last}",
            f"{number(1, 200)} {last.title()} Street",
            sentence(random, 1, 4),
            str(number(0, 250)),
            str(number(0, 9)),
            f"/{random.choice(['home', 'srv', 'usr/share'])}/{first}",
            sentence(random, 1, 2).lower(),
        ]
    )


def placeholder(random: Random, label: str) -> str:
    hints = [label, label, f"Enter {label.lower()}", f"Your {label.lower()}", "Search...", "Type here", value(random)]
    hints.append(sentence(random, 2, 5))
    return random.choice(hints)
