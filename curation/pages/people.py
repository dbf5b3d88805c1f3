"""Signing in, one's own account, and the admin's list of people."""

from functools import partial

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET

from curation import people
from curation.errors import Forbidden
from curation.limits import Limit
from curation.models import Role, User
from curation.pages.base import Request, form_page, page, paged, site_address


def address_limit(request: HttpRequest) -> Limit:
    return Limit(100, "address", request.META["REMOTE_ADDR"])


class SignIn(LoginView):
    template_name = "people/sign_in.html"

    def limits(self) -> list[Limit]:
        return [address_limit(self.request), Limit.on_password(self.request.POST.get("username", ""))]

    def post(self, request: HttpRequest, *args: object, **kwargs: object) -> HttpResponse:
        # Counted first, so that guesses that arrive together cannot all pass the check.
        for limit in self.limits():
            limit.spend()
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        for limit in self.limits():
            limit.refund()
        return super().form_valid(form)


@require_GET
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    if user := people.use_sign_in_link(secret):
        auth.login(request, user)
    elif not request.user.is_authenticated:
        address_limit(request).spend()
        raise Forbidden(
            "This link has been used, or has expired. An admin, or `lexicurate user link`, gives a new one."
        )
    return redirect("home")


def show_secret(request: Request, title: str, secret: str, note: str) -> HttpResponse:
    response = render(request, "people/secret.html", {"title": title, "secret": secret, "note": note})
    response["Cache-Control"] = "no-store"
    return response


def show_link(request: Request, user: User) -> HttpResponse:
    note = f"Send it to {user}. It works once, within {people.LINK_LIFE.days} days. They can then set a password."
    link = people.sign_in_link(user, site_address(request))
    return show_secret(request, f"Sign-in link for {user}", link, note)


@page(Role.ANNOTATOR, "GET POST")
def account(request: Request) -> HttpResponseBase:
    def save(form: "SetPasswordForm[User]") -> HttpResponse:
        auth.update_session_auth_hash(request, form.save())
        Limit.on_password(request.user.username).clear()
        messages.success(request, "Your password is set.")
        return redirect("account")

    if request.method == "POST" and request.user.has_usable_password():
        Limit.on_password(request.user.username).spend()  # an open session must not be a way to guess it
    make = PasswordChangeForm if request.user.has_usable_password() else SetPasswordForm
    return form_page(request, partial(make, request.user), save, "people/account.html")


@page(Role.ANNOTATOR, "POST")
def new_token(request: Request) -> HttpResponse:
    if "revoke" in request.POST:
        people.revoke_tokens(request.user)
        messages.success(request, "Your token no longer works.")
        return redirect("account")
    note = "Send it as the header “Authorization: Token …”. It is shown only now, and your old token no longer works."
    return show_secret(request, "Your API token", people.issue_token(request.user), note)


class PersonForm(forms.Form):
    name = forms.CharField()
    role = forms.ChoiceField(choices=Role.choices)


@page(Role.ADMIN, "GET POST")
def everyone(request: Request) -> HttpResponseBase:
    found = User.objects.filter(username__icontains=request.GET.get("q", "").strip()).order_by("is_guest", "username")
    if role := request.GET.get("role"):
        found = found.filter(role=role)
    return form_page(
        request,
        PersonForm,
        lambda form: show_link(request, people.add_user(**form.cleaned_data)),
        "people/list.html",
        page=paged(request, found),
        filters={"role": Role.values},
    )


class AccessForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    is_active = forms.BooleanField(required=False, label="May sign in and use the API")


@page(Role.ADMIN, "GET POST")
def person(request: Request, pk: int) -> HttpResponseBase:
    user = get_object_or_404(User, pk=pk)
    if "reset" in request.POST:
        people.reset_password(user)
    if "reset" in request.POST or "link" in request.POST:
        return show_link(request, user)
    if "revoke" in request.POST:
        people.revoke_tokens(user)
        messages.success(request, f"The token and the sign-in link of {user} no longer work.")
        return redirect("person", pk)

    def save(form: AccessForm) -> HttpResponse:
        people.change_user(user=user, **form.cleaned_data)
        messages.success(request, f"{user} is now {user.role if user.is_active else 'blocked'}.")
        return redirect("people" if user != request.user or user.is_admin else "home")

    make = partial(AccessForm, initial={"role": user.role, "is_active": user.is_active})
    return form_page(request, make, save, "people/person.html", person=user)
