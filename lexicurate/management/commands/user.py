from argparse import ArgumentParser, Namespace

from curation import command, people
from curation.models import Role, User
from lexicurate import erasure


def add(args: Namespace) -> command.Result:
    """Add a person, and print their API token and a one-time sign-in link"""
    user = people.add_user(name=args.name, role=args.role)
    token, link = people.issue_token(user), people.sign_in_link(user, args.site)
    text = f"Added {user} as {user.role}.\nAPI token: {token}\nOne-time sign-in link: {link}"
    return command.Result(text, {"name": user.username, "role": user.role, "token": token, "link": link})


def link(args: Namespace) -> command.Result:
    """Print a new one-time sign-in link"""
    address = people.sign_in_link(people.find_user(args.name), args.site)
    return command.Result(address, {"link": address})


def token(args: Namespace) -> command.Result:
    """Print a new API token, and revoke the old one"""
    secret = people.issue_token(people.find_user(args.name))
    return command.Result(secret, {"token": secret})


def reset(args: Namespace) -> command.Result:
    """End a person's password, sessions, API token and link, and print a new one-time sign-in link"""
    user = people.find_user(args.name)
    address = people.reset(user, args.site)
    blocked = f"The password and the token of {user} are gone. They are blocked, so get no link."
    return command.Result(address or blocked, {"link": address})


def revoke(args: Namespace) -> command.Result:
    """Revoke a person's API token and sign-in link"""
    people.revoke_tokens(user := people.find_user(args.name))
    return command.Result(f"The token and the sign-in link of {user} no longer work.", {"name": user.username})


def erase(args: Namespace) -> command.Result:
    """Erase a person's data for good, and keep their judgments. NAME may be a pseudonym or a Prolific id"""
    judgments = erasure.erase(args.name)
    return command.Result(erasure.outcome(judgments), {"judgments": judgments})


def list_(args: Namespace) -> command.Result:
    """List everyone"""
    users = User.objects.order_by("username").values("username", "role", "is_active")
    return command.listing("users", [dict(user) for user in users], "Nobody yet. Try `lexicurate user add`.")


class Command(command.Command):
    help = "Add people, hand out and revoke their links and tokens, and erase them"

    def add_arguments(self, parser: ArgumentParser) -> None:
        action = command.actions(parser)
        adding, linking, resetting = action(add), action(link), action(reset)
        for each in (adding, linking, resetting, action(token), action(revoke), action(erase)):
            each.add_argument("name", metavar="NAME")
        for each in (adding, linking, resetting):
            command.add_site_option(each)
        adding.add_argument("--role", choices=Role.values, default=Role.ANNOTATOR, help="default: %(default)s")
        action(list_)
