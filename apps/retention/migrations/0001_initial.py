from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Pretended',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name='Prune',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('started_at', models.DateTimeField(help_text='The ages count back from this.')),
                ('finished_at', models.DateTimeField(null=True)),
                ('is_scheduled', models.BooleanField(help_text='The settings began it, and nobody asked for it.')),
                ('dry_run', models.BooleanField()),
                ('events_days', models.IntegerField(null=True)),
                ('runs_days', models.IntegerField(null=True)),
                ('logs_days', models.IntegerField(null=True)),
                ('place', models.JSONField(default=dict, help_text='A Place.')),
                ('counts', models.JSONField(default=dict, help_text='Counts.')),
                ('tries', models.IntegerField(default=0, help_text='How often the next step was begun, and never ended.')),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.Value(True), condition=models.Q(('finished_at__isnull', True)), name='one_prune_at_a_time')],
            },
        ),
    ]
