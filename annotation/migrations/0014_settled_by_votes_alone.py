from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0013_comparisons_seen'),
    ]

    operations = [
        migrations.AlterField(
            model_name='pair',
            name='settled_by',
            field=models.CharField(blank=True, choices=[('votes', 'Votes alone'), ('adjudicated', 'Decided by a lead'), ('joint', 'Decided together'), ('imported', 'Imported'), ('identical', 'Identical passages')], max_length=12),
        ),
    ]
