"""The serializers of requests and responses, in modules named like their views."""
