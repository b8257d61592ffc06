from corpora.models.documents import Document, Segment, Topic
from corpora.models.guidelines import GuidelineVersion
from corpora.models.index import IndexBlock
from corpora.models.projects import Goal, Invitation, Member, Project, Role, Scope, Unit
from corpora.models.uploads import Upload, UploadChunk, UploadKind

__all__ = [
    "Document",
    "Goal",
    "GuidelineVersion",
    "IndexBlock",
    "Invitation",
    "Member",
    "Project",
    "Role",
    "Scope",
    "Segment",
    "Topic",
    "Unit",
    "Upload",
    "UploadChunk",
    "UploadKind",
]
