import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0014_settled_by_votes_alone"),
        ("corpora", "0009_deleting_in_batches"),
    ]

    operations = [
        migrations.AddField(
            model_name="comparison",
            name="restored_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="setaside",
            name="restored_as_surplus",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="setaside",
            name="restored_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="setaside",
            name="restored_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotation.annotator",
            ),
        ),
        migrations.AddField(
            model_name="setaside",
            name="restored_votes",
            field=models.ManyToManyField(related_name="+", to="annotation.vote"),
        ),
        migrations.AddField(
            model_name="setaside",
            name="verdicts",
            field=models.ManyToManyField(related_name="set_asides", to="annotation.verdict"),
        ),
        migrations.AddField(
            model_name="verdict",
            name="confirmed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="verdict",
            name="voters",
            field=models.ManyToManyField(related_name="+", to="annotation.annotator"),
        ),
        migrations.CreateModel(
            name="ImportedPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("labels", models.TextField(blank=True)),
                ("added", models.BooleanField(default=False)),
                ("took", models.BooleanField(default=False)),
                ("was_taken", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="annotation.pair",
                    ),
                ),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.annotator",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_pairs",
                        to="corpora.upload",
                    ),
                ),
            ],
        ),
    ]
