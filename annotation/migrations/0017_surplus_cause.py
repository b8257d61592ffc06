from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0016_mend_verdicts'),
    ]

    operations = [
        migrations.AddField(
            model_name='vote',
            name='surplus_cause',
            field=models.CharField(blank=True, choices=[('retired', 'A lead had resegmented one of its passages.'), ('round_closed', 'Its calibration round had been closed.'), ('archived', 'The project had been archived.'), ('set_aside', 'A lead had set your earlier vote on the pair aside.'), ('restored', 'It had been set aside, and had lost its place when a lead restored it.'), ('exposed', "You may have seen the pair's other votes."), ('no_slot', 'The pair was no longer reserved for you, and had all the people that it needs.')], db_default='', default='', max_length=12),
        ),
    ]
