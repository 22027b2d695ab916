"""A request that is not done, with its HTTP status and the reason."""


class Refusal(Exception):
    def __init__(self, status: int, problem: str) -> None:
        super().__init__(problem)
        self.status = status
