from typing import Any

from django import forms

from cruxmap.accounts import invitations, members, tokens
from cruxmap.accounts.models import User


def _password(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=help_text)


class PasswordForm(forms.Form):
    """Choosing a password, with a name or with the current password where either is wanted."""

    name = forms.CharField(
        label="Your name",
        max_length=members.LONGEST_NAME,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
        help_text="No spaces. You sign in with it, and the history shows it, so it cannot be "
        "changed later.",
    )
    current = _password("Current password", "current-password")
    password = _password("New password", "new-password", "At least 10 characters.")
    again = _password("New password again", "new-password")

    def __init__(self, data: Any, *, asks: str = "", **options: Any) -> None:
        super().__init__(data, **options)
        for name in {"name", "current"} - {asks}:
            del self.fields[name]

    def clean_again(self) -> str:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")
        return str(self.cleaned_data["again"])


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=tokens.LONGEST_NAME)
    read_only = forms.BooleanField(label="Read-only", required=False)


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=User.Role.choices, initial=User.Role.EDITOR)


class InvitationForm(RoleForm):
    note = forms.CharField(
        label="Who is it for? (optional)", max_length=invitations.LONGEST_NOTE, required=False
    )
