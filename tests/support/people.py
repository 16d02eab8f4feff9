"""Signing in as a person would."""

from django.test import Client

PASSWORD = "otters hold hands"
ANOTHER = "herons stand still"


def sign_in(name, password=PASSWORD, address="192.0.2.1", **fields):
    """The response, whose `.client` is a new browser. The address is only a label."""
    fields |= {"name": name, "password": password}
    return Client(REMOTE_ADDR=address).post("/sign-in/", fields)


def chosen(password=ANOTHER, **fields):
    return {"password": password, "again": password, **fields}


def is_in(client):
    return client.get("/api/v1/me/").status_code == 200


def holding(secret):
    return Client(headers={"Authorization": f"Token {secret}"})
