from django import forms

from annotation.voting import MAX_NOTE_CHARACTERS
from storage.ids import LARGEST_ID


class RevisionForm(forms.Form):
    uuid = forms.UUIDField()
    sequence = forms.IntegerField(min_value=0, max_value=LARGEST_ID)
    label = forms.CharField(max_length=20)
    note = forms.CharField(max_length=MAX_NOTE_CHARACTERS, required=False)
