from annotation.models.automatic import (
    LEAST_PROBABILITY,
    PREDICTION,
    AutomaticRun,
    AutomaticVersion,
    OpenedPredictions,
    TopicPredictions,
)
from annotation.models.calibration import CalibrationRound
from annotation.models.comparisons import Comparison, Finish, Links, Proposal
from annotation.models.discussions import Post
from annotation.models.guidance import Example, Tag
from annotation.models.imports import ImportedPair
from annotation.models.own_models import OwnModel, OwnPredictions, PredictionKind
from annotation.models.pairs import (
    COMPLETING,
    LINKED,
    OBJECTED,
    RESEGMENTED,
    SENT,
    TEACHING,
    Origin,
    Pair,
    PairQuerySet,
    SettledBy,
)
from annotation.models.planning import Allotment, SetAside
from annotation.models.precision import CheckedPair, PrecisionCheck
from annotation.models.rankings import (
    PARTNERS_KEPT,
    CandidateChunk,
    PoolChunk,
    Ranking,
    Selection,
    TopicCandidates,
)
from annotation.models.recall import Audit, AuditPair, Pilot, RecallCheck, RecallEstimate
from annotation.models.releases import Release, ReleaseChunk, ReleaseFile, Withdrawal
from annotation.models.resegmenting import Flag, Recut, ResegmentKind
from annotation.models.review import Review, ReviewScope, Scheme
from annotation.models.reviewed_groups import GroupVerdict, Objection, ReviewedGroup, ReviewedGroupQuerySet
from annotation.models.screening import ListOrder, Screening
from annotation.models.tasks import (
    MOST_CANDIDATES,
    Answer,
    CheckedPassage,
    KeptPair,
    Task,
    TaskQuerySet,
    TaskSlot,
)
from annotation.models.votes import (
    Annotator,
    Assignment,
    Sighting,
    SurplusCause,
    Verdict,
    VerdictKind,
    Vote,
    VoteStatus,
)

__all__ = [
    "COMPLETING",
    "LEAST_PROBABILITY",
    "LINKED",
    "MOST_CANDIDATES",
    "OBJECTED",
    "PARTNERS_KEPT",
    "PREDICTION",
    "RESEGMENTED",
    "SENT",
    "TEACHING",
    "Allotment",
    "Annotator",
    "Answer",
    "Assignment",
    "Audit",
    "AuditPair",
    "AutomaticRun",
    "AutomaticVersion",
    "CalibrationRound",
    "CandidateChunk",
    "CheckedPair",
    "CheckedPassage",
    "Comparison",
    "Example",
    "Finish",
    "Flag",
    "GroupVerdict",
    "ImportedPair",
    "KeptPair",
    "Links",
    "ListOrder",
    "Objection",
    "OpenedPredictions",
    "Origin",
    "OwnModel",
    "OwnPredictions",
    "Pair",
    "PairQuerySet",
    "Pilot",
    "PoolChunk",
    "Post",
    "PrecisionCheck",
    "PredictionKind",
    "Proposal",
    "Ranking",
    "RecallCheck",
    "RecallEstimate",
    "Recut",
    "Release",
    "ReleaseChunk",
    "ReleaseFile",
    "ResegmentKind",
    "Review",
    "ReviewScope",
    "ReviewedGroup",
    "ReviewedGroupQuerySet",
    "Scheme",
    "Screening",
    "Selection",
    "SetAside",
    "SettledBy",
    "Sighting",
    "SurplusCause",
    "Tag",
    "Task",
    "TaskQuerySet",
    "TaskSlot",
    "TopicCandidates",
    "TopicPredictions",
    "Verdict",
    "VerdictKind",
    "Vote",
    "VoteStatus",
    "Withdrawal",
]
