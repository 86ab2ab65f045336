"""The errors a user can cause or mend. Each message is one line that names the cause."""


class ShelftalkError(Exception):
    """The base of every error that Shelftalk raises on purpose."""


class InputError(ShelftalkError):
    """A file, row, question or option that cannot be used."""


class UnknownProductError(InputError):
    """A product id that the store does not hold."""


class StoreError(ShelftalkError):
    """A store that is missing or unusable."""


class StaleStoreError(StoreError):
    """A store whose vectors were made by other models."""


class DamagedStoreError(StoreError):
    """A store whose files are not as they were written."""

    def __init__(self, place: object, fault: object) -> None:
        super().__init__(f"the store at {place} is damaged: {fault}")
