"""What one essay says, as plain values: the ids of the claims and links attributed to it."""

from dataclasses import dataclass, field


@dataclass
class Voice:
    essay: int
    claims: set[int] = field(default_factory=set)
    links: set[int] = field(default_factory=set)
    # What it only concedes. Something that it also asserts is not here.
    conceded_claims: set[int] = field(default_factory=set)
    conceded_links: set[int] = field(default_factory=set)

    def grants_claim(self, id: int | None) -> bool:
        return id in self.claims or id in self.conceded_claims

    def grants_link(self, id: int | None) -> bool:
        return id in self.links or id in self.conceded_links
