from django.urls import path

from cruxmap.pages.people import account, door, people

urlpatterns = [
    path("sign-in/", door.sign_in, name="sign-in"),
    path("sign-out/", door.sign_out, name="sign-out"),
    path("join/", door.join, name="join"),
    path("account/", account.show, name="account"),
    path("people/", people.show, name="people"),
]
