"""A storage with only what an object store has: no paths, no folders to make, no renaming."""

from django.core.files.storage import FileSystemStorage, Storage


class RemoteStorage(Storage):
    def __init__(self, bucket):
        behind = FileSystemStorage(bucket)
        for name in ("_open", "_save", "delete", "exists", "listdir", "size"):
            setattr(self, name, getattr(behind, name))
