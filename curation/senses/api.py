from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation import overhauls, previews
from curation.api.datasets import REVISION, ChangeSerializer, ReasonSerializer, RevisionSerializer
from curation.api.endpoint import query
from curation.api.errands import PREFER, ErrandSerializer, accepted
from curation.api.open_pages import PageEndpoint
from curation.catching_up import SIDES
from curation.errors import Conflict, UserError
from curation.formats.records import BENCHMARK, Sentence
from curation.models import Dataset, Revision, Role
from curation.senses import adding, boards, proposals, rules, saving, versions, worklist

ROW_ID: dict[str, Any] = {
    "required": False,
    "min_value": -(2**53),
    "max_value": 10**9,
    "help_text": "Absent or negative for a new row",
}


def text(**options: Any) -> Any:
    return serializers.CharField(default="", allow_blank=True, **options)


class ColumnSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(**ROW_ID)
    sense = serializers.CharField()
    definition = text()


class CardSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(**ROW_ID)
    sense = text(help_text="Empty for a new sentence that awaits a sense")
    sentence = serializers.CharField(trim_whitespace=False)
    start = serializers.IntegerField(default=0)
    end = serializers.IntegerField(default=0, help_text="0 while the target is not marked")
    source = text()
    licence = text()


class LemmaSerializer(serializers.Serializer[Any]):
    lemma = serializers.CharField()
    pos = text()


class WhichSerializer(LemmaSerializer):
    distinct = serializers.BooleanField(
        default=False, help_text="This is a word of its own, beside a stored one that differs only in case"
    )


class RowsSerializer(serializers.Serializer[Any]):
    senses = ColumnSerializer(many=True)
    sentences = CardSerializer(many=True)


class ProposalSerializer(LemmaSerializer):
    id = serializers.IntegerField()
    kind = serializers.CharField(help_text=", ".join([*proposals.KINDS, proposals.MAP]))
    text = serializers.CharField()
    score = serializers.FloatField()
    model = serializers.CharField(help_text="The model that proposed it")
    value = serializers.DictField(help_text="With the names that the senses have now")
    from_sense = serializers.IntegerField(allow_null=True, help_text="The id of the sense that is merged, or left")
    to_sense = serializers.IntegerField(allow_null=True, help_text="The id of the sense that gains")


class DraftSerializer(RowsSerializer, LemmaSerializer):
    revision = serializers.IntegerField(required=False, help_text="Not read, so that a board can go back as it came")
    proposals = serializers.ListField(child=serializers.DictField(), required=False, help_text="Not read")


class BoardSerializer(RowsSerializer, LemmaSerializer):
    revision = serializers.IntegerField()
    proposals = ProposalSerializer(many=True)


def draft_in(given: Mapping[str, Any]) -> boards.Board:
    return boards.parse(lemma=given["lemma"], pos=given["pos"], senses=given["senses"], sentences=given["sentences"])


class AttemptSerializer(RowsSerializer):
    keep = serializers.DictField(
        child=serializers.ChoiceField(SIDES),
        default=dict,
        help_text="For the id of each clash, whose version stays",
    )


class AttemptsField(serializers.ListField):
    """A draft that is not valid was not stored, so it is left out. Refusing it would stop every later save."""

    def run_child_validation(self, data: Any) -> list[Any]:
        valid = []
        for sent in data:
            with suppress(serializers.ValidationError):
                valid.append(self.child.run_validation(sent))
        return valid


def attempts_in(given: Mapping[str, Any]) -> list[versions.Attempt]:
    """The unanswered saves that may have been stored."""
    attempts = []
    for sent in given["unanswered"]:
        with suppress(UserError):
            attempts.append(versions.Attempt(draft_in({**given, **sent}), sent["keep"]))
    return [attempt for attempt in attempts if not attempt.draft.sizes[boards.UNSORTED]]


class SaveSerializer(AttemptSerializer, WhichSerializer):
    revision = serializers.IntegerField(min_value=1, help_text="The one you read. What was saved since is merged")
    message = text()
    accepted = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**62),
        default=list,
        max_length=5000,
        help_text="The proposals that you took up",
    )
    unanswered = AttemptsField(
        child=AttemptSerializer(),
        default=list,
        max_length=20,
        help_text="Earlier states of this draft that you sent, and got no reply to",
    )


class ClashSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="It changes when the clash does")
    subject = serializers.CharField()
    was = serializers.CharField()
    theirs = serializers.CharField()
    by = serializers.CharField(help_text="Whose “theirs” is")
    mine = serializers.CharField()


class ClashesSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    clashes = ClashSerializer(many=True)


class LinesSerializer(LemmaSerializer):
    text = serializers.CharField(help_text="One sentence a line. [Brackets] mark a target that cannot be found")
    beside = RowsSerializer(required=False, help_text="Your draft. What it has already is left out, as `repeated`")


class FoundSerializer(RowsSerializer, LemmaSerializer):
    repeated = serializers.ListField(child=serializers.CharField())


class WordSerializer(LemmaSerializer):
    state = serializers.CharField(help_text=", ".join(worklist.STATES))
    pairs = serializers.IntegerField()
    senses = serializers.IntegerField()
    sentences = serializers.IntegerField()
    thin = serializers.IntegerField(help_text="Senses with too few sentences")
    unmarked = serializers.IntegerField()


class WorklistSerializer(serializers.Serializer[Any]):
    benchmark = text(help_text="NAME[@REV]: list its words, and not the inventory’s")
    least = serializers.IntegerField(default=worklist.LEAST_SENTENCES, help_text="The sentences that a sense needs")
    q = text(help_text="A part of the lemma")
    state = serializers.ChoiceField(worklist.STATES, required=False)
    pos = text()


class RulesSerializer(serializers.Serializer[Any]):
    most = serializers.IntegerField(default=worklist.MOST_SENSES, help_text="The most senses of a word")
    least = serializers.IntegerField(default=worklist.LEAST_SENTENCES, help_text="The fewest sentences in a sense")
    merge = serializers.BooleanField(default=True, help_text="Merge related senses")
    wordnet = serializers.BooleanField(default=True, help_text="Count WordNet’s groupings as related")
    proposed = serializers.BooleanField(default=False, help_text="Also accept the merges that a model has proposed")


class ApplySerializer(RulesSerializer, ReasonSerializer):
    revision = serializers.IntegerField(
        min_value=1, help_text="The one you previewed. A later change to a lemma that it changes gives 409"
    )
    previewed = text(help_text="As the preview gave it. If the proposed merges have changed since, the answer is 409")


class InventoryEndpoint(PageEndpoint):
    role = Role.RESEARCHER

    def check_permissions(self, request: Request) -> None:
        """A board's page says which inventory it shows, since another may take that name while it is open."""
        super().check_permissions(request)
        shown = request.headers.get("X-Page-Dataset")
        if shown and shown != str(Dataset.objects.named(self.kwargs["name"]).pk):
            raise Conflict("The inventory has been renamed. Open this word there, and your draft will be on its board.")

    def revision(self, number: object = None) -> Revision:
        return boards.inventory(self.kwargs["name"], number or self.parameter("revision"))

    def asked(self, serializer: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        checked = serializer(data=self.request.query_params.dict())
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)


class Words(InventoryEndpoint):
    serializer_class = WordSerializer

    @extend_schema(parameters=[WorklistSerializer, *REVISION], responses=WordSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """The work list: which words have no senses, or too few sentences."""
        asked = self.asked(WorklistSerializer)
        benchmark = Revision.objects.named(asked["benchmark"], BENCHMARK) if asked["benchmark"] else None
        found = worklist.words(self.revision(), benchmark, asked["least"])
        return self.many(worklist.search(found, asked["q"], asked.get("state", ""), asked["pos"]))


class OneBoard(InventoryEndpoint):
    @extend_schema(parameters=[WhichSerializer, *REVISION], responses=BoardSerializer)
    def get(self, request: Request, name: str) -> Response:
        """One lemma's senses and sentences, and the open proposals about them."""
        revision = self.revision()
        return Response(saving.opened(revision, boards.find(revision, **self.asked(WhichSerializer)), self.user))

    @extend_schema(
        request=SaveSerializer, responses={200: BoardSerializer, 201: BoardSerializer, 409: ClashesSerializer}
    )
    def put(self, request: Request, name: str) -> Response:
        """Save a lemma's senses and sentences as a revision. Rows that you leave out are removed.

        What others have saved since your `revision` is kept. Where it clashes with your changes, the answer is 409 and
        lists the clashes: send the same again with `keep`. It is 200 if all your changes are stored already.
        """
        given = self.given(SaveSerializer)
        draft = draft_in(given)
        try:
            made, is_new = saving.save(
                seen=self.revision(given["revision"]),
                draft=draft,
                author=self.user,
                unanswered=attempts_in(given),
                settled=given["keep"],
                **{name: given[name] for name in ("message", "accepted", "distinct")},
            )
        except versions.Clashing as error:
            clashes = [clash.as_dict() for clash in error.clashes]
            return Response({"detail": str(error), "clashes": clashes}, error.status)
        except saving.OtherSpelling as error:
            return Response({"detail": str(error), "usual": error.usual}, error.status)
        stored = boards.read(made, draft.lemma, draft.pos)
        return Response(saving.opened(made, stored, self.user), status=201 if is_new else 200)


class Lines(InventoryEndpoint):
    @extend_schema(request=LinesSerializer, responses=FoundSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Find the target in new sentences. Nothing is stored."""
        given = self.given(LinesSerializer)
        lemma, pos = boards.spelling(given["lemma"], given["pos"])
        rows, repeated = adding.sentences(given["text"], lemma, pos, self.revision().language), list[Sentence]()
        if "beside" in given:
            rows, repeated = adding.without_repeats(rows, draft_in(given | given["beside"]))
        new = boards.Board(lemma, pos, {}, {-n: row for n, row in enumerate(rows, 1)})
        return Response({**new.as_dict(), "repeated": [row.sentence for row in repeated]})


class Proposals(InventoryEndpoint):
    serializer_class = ProposalSerializer

    @extend_schema(
        parameters=query(q="A part of the lemma", kind=", ".join(proposals.LISTED)),
        responses=ProposalSerializer(many=True),
    )
    def get(self, request: Request, name: str) -> Response:
        """List a model's open proposals about senses, the likeliest first."""
        revision = self.revision()
        found = self.paginate_queryset(proposals.search(revision, self.parameter("q"), self.parameter("kind")))
        return self.get_paginated_response(proposals.listed(revision, found or []))


class Accept(InventoryEndpoint):
    serializer_class = RevisionSerializer

    @extend_schema(request=None, responses={201: RevisionSerializer})
    def post(self, request: Request, name: str, pk: int) -> Response:
        """Accept a proposal, as a revision."""
        return self.one(saving.accept(seen=self.revision(), number=pk, author=self.user), 201)


class Try(InventoryEndpoint):
    @extend_schema(request=DraftSerializer, responses=DraftSerializer)
    def post(self, request: Request, name: str, pk: int) -> Response:
        """What a proposal would make of a board. Nothing is stored."""
        draft = draft_in(self.given(DraftSerializer))
        return Response(proposals.applied(draft, proposals.numbered(self.revision(), pk, self.user)).as_dict())


class Dismiss(InventoryEndpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, name: str, pk: int) -> Response:
        """Dismiss a proposal. It is not made again."""
        proposals.dismiss(revision=self.revision(), number=pk, author=self.user)
        return Response(status=204)


class PaperRules(InventoryEndpoint):
    serializer_class = ChangeSerializer

    @extend_schema(parameters=[RulesSerializer], responses={200: ChangeSerializer(many=True), 202: dict})
    def get(self, request: Request, name: str) -> Response:
        """Preview the paper's rules: the changes, with the `revision` that they start from and their `counts`.

        With `Prefer: respond-async`, the answer is 202 until a worker has made the preview.
        """
        seen = self.revision()
        options = rules.preview_options(seen, rules.Rules(**self.asked(RulesSerializer)))
        found = previews.stored(seen, rules.preview_job, options, at_once=not self.prefers_job)
        if found.counts is None:
            return Response({"state": found.job and found.job.state, "error": found.job and found.job.error}, 202)
        changes = previews.as_changes(found, self.paginate_queryset(previews.matching(found)) or [])
        response = self.get_paginated_response(ChangeSerializer(changes, many=True).data)
        counts = {name: found.counts[name] for name in rules.COUNTS}
        response.data.update(revision=seen.number, previewed=options["proposals"], counts=counts)
        return response

    @extend_schema(
        parameters=PREFER, request=ApplySerializer, responses={201: RevisionSerializer, 202: ErrandSerializer}
    )
    def post(self, request: Request, name: str) -> Response:
        """Apply the paper's rules, as a revision."""
        given = self.given(ApplySerializer)
        given.update(seen=self.revision(given.pop("revision")), author=self.user)
        if self.prefers_job:
            return accepted(overhauls.queue(rules.apply, **given))
        return Response(RevisionSerializer(rules.apply(**given)).data, status=201)
