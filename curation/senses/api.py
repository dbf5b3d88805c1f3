from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation import overhauls, previews
from curation.api.datasets import REVISION, ChangeSerializer, ReasonSerializer, RevisionSerializer
from curation.api.endpoint import Endpoint, query
from curation.api.errands import PREFER, ErrandSerializer, accepted
from curation.formats.records import BENCHMARK
from curation.models import Revision, Role
from curation.senses import adding, boards, proposals, rules, saving, worklist


def text(**options: Any) -> Any:
    return serializers.CharField(default="", allow_blank=True, **options)


class ColumnSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(required=False, max_value=10**9, help_text="Absent or negative for a new row")
    sense = serializers.CharField()
    definition = text()


class CardSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(required=False, max_value=10**9, help_text="Absent or negative for a new row")
    sense = text(help_text="Empty for a new sentence that awaits a sense")
    sentence = serializers.CharField(trim_whitespace=False)
    start = serializers.IntegerField(default=0)
    end = serializers.IntegerField(default=0, help_text="0 while the target is not marked")
    source = text()
    licence = text()


class LemmaSerializer(serializers.Serializer[Any]):
    lemma = serializers.CharField()
    pos = text()


class DraftSerializer(LemmaSerializer):
    senses = ColumnSerializer(many=True)
    sentences = CardSerializer(many=True)


class ProposalSerializer(LemmaSerializer):
    id = serializers.IntegerField()
    kind = serializers.CharField(help_text=", ".join([*proposals.KINDS, proposals.MAP]))
    text = serializers.CharField()
    score = serializers.FloatField()
    model = serializers.CharField(help_text="The model that proposed it")
    value = serializers.DictField()


class BoardSerializer(DraftSerializer):
    revision = serializers.IntegerField()
    proposals = ProposalSerializer(many=True)


class SaveSerializer(DraftSerializer):
    revision = serializers.IntegerField(min_value=1, help_text="The one you read. A clashing change since gives 409")
    message = text()
    accepted = serializers.ListField(
        child=serializers.IntegerField(), default=list, max_length=5000, help_text="The proposals that you took up"
    )
    overwrite = serializers.BooleanField(default=False, help_text="Replace what others have changed in this lemma")


class LinesSerializer(LemmaSerializer):
    text = serializers.CharField(help_text="One sentence a line. [Brackets] mark a target that cannot be found")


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
    revision = serializers.IntegerField(min_value=1, help_text="The one you previewed. A later one gives 409")


class InventoryEndpoint(Endpoint):
    role = Role.RESEARCHER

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
    @extend_schema(parameters=[LemmaSerializer, *REVISION], responses=BoardSerializer)
    def get(self, request: Request, name: str) -> Response:
        """One lemma's senses and sentences, and the open proposals about them."""
        revision = self.revision()
        return Response(saving.opened(revision, boards.find(revision, **self.asked(LemmaSerializer))))

    @extend_schema(request=SaveSerializer, responses={201: BoardSerializer})
    def put(self, request: Request, name: str) -> Response:
        """Save a lemma's senses and sentences as a revision. Rows that you leave out are removed."""
        given = self.given(SaveSerializer)
        draft = boards.parse(**{field: given.pop(field) for field in ("lemma", "pos", "senses", "sentences")})
        made = saving.save(seen=self.revision(given.pop("revision")), draft=draft, author=self.user, **given)
        return Response(saving.opened(made, boards.read(made, draft.lemma, draft.pos)), status=201)


class Lines(InventoryEndpoint):
    @extend_schema(request=LinesSerializer, responses=DraftSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Find the target in new sentences. Nothing is stored."""
        given = self.given(LinesSerializer)
        lemma, pos = boards.spelling(given["lemma"], given["pos"])
        found = adding.sentences(given["text"], lemma, pos, self.revision().language)
        return Response(boards.Board(lemma, pos, {}, {-n: row for n, row in enumerate(found, 1)}).as_dict())


class Proposals(InventoryEndpoint):
    serializer_class = ProposalSerializer

    @extend_schema(
        parameters=query(q="A part of the lemma", kind=", ".join(proposals.LISTED)),
        responses=ProposalSerializer(many=True),
    )
    def get(self, request: Request, name: str) -> Response:
        """List a model's open proposals about senses, the likeliest first."""
        found = self.paginate_queryset(proposals.search(self.revision(), self.parameter("q"), self.parameter("kind")))
        return self.get_paginated_response([proposals.as_dict(proposal) for proposal in found or []])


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
        draft = boards.parse(**self.given(DraftSerializer))
        return Response(proposals.applied(draft, proposals.numbered(self.revision(), pk)).as_dict())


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
        response.data.update(revision=seen.number, counts={name: found.counts[name] for name in rules.COUNTS})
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
