import apps.api.tallies
import apps.api.unlogged
import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Dictionary',
            fields=[
                ('id', models.IntegerField(help_text="Zstandard's own id, which is a hash of it.", primary_key=True, serialize=False)),
                ('content', models.BinaryField()),
                ('last_event_id', models.BigIntegerField(db_index=True, help_text="The log's end when it was trained.")),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.UUIDField(help_text='The hash of its content, whatever the formatting.', unique=True)),
                ('kind', models.TextField(choices=[('run', 'run'), ('job', 'job'), ('dataset', 'dataset'), ('graph', 'graph')])),
                ('type', models.TextField(help_text='eventType, or the kind of graph.', null=True)),
                ('time', models.DateTimeField()),
                ('received_at', models.DateTimeField()),
                ('namespace', models.TextField(help_text="Of its job, or of a DatasetEvent's dataset.")),
                ('name', models.TextField()),
                ('job_id', models.UUIDField(null=True)),
                ('run_id', models.UUIDField(null=True)),
                ('size', models.IntegerField(help_text='In bytes, unpacked.')),
                ('body', models.BinaryField(help_text='One Zstandard frame, which may name a Dictionary.')),
            ],
        ),
        migrations.CreateModel(
            name='Refusal',
            fields=[
                ('id', models.UUIDField(help_text='The hash of the reason and the sender.', primary_key=True, serialize=False)),
                ('reason', models.TextField()),
                ('sender', models.TextField(help_text='The name of the token or user.')),
                ('excerpt', models.TextField(help_text='The start of the latest such event, redacted; empty if not JSON.')),
                ('count', models.BigIntegerField()),
                ('first_at', models.DateTimeField()),
                ('last_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Replay',
            fields=[
                ('id', models.SmallIntegerField(primary_key=True, serialize=False)),
                ('remaining', models.BigIntegerField(help_text='The events that are yet to be queued.')),
                ('queued_to', models.BigIntegerField(db_default=0, help_text='The id of the last event that was.')),
                ('last_event_id', models.BigIntegerField(help_text="The log's end when the derived tables were emptied. Null until they are.", null=True)),
                ('turn_after', models.BigIntegerField(db_default=0, help_text='The next slice waits until the queue holds no event up to this id.')),
            ],
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('change', models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='Attempt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('queue', models.TextField()),
                ('subjects', models.JSONField(help_text='The ids of suspects. Null for an ordinary batch.', null=True)),
                ('deaths', models.IntegerField(help_text='How many workers in a row were lost with these in hand.')),
                ('worker', models.TextField(help_text='Its host and process id.', null=True)),
                ('backend', models.IntegerField(help_text="Postgres's process, while a worker has this in hand.", null=True)),
                ('started_at', models.DateTimeField(null=True)),
            ],
            options={
                'constraints': [apps.api.unlogged.Unlogged(name='attempt_unlogged')],
            },
        ),
        migrations.CreateModel(
            name='Pending',
            fields=[
                ('event', models.OneToOneField(db_constraint=False, on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='pending', serialize=False, to='events.event')),
                ('is_new', models.BooleanField(db_default=False, help_text='Not queued again by a replay or a retry.')),
                ('queued_at', models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ('size', models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='Reject',
            fields=[
                ('event', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='reject', serialize=False, to='events.event')),
                ('reason', models.TextField()),
                ('traceback', models.TextField()),
                ('rejected_at', models.DateTimeField()),
            ],
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(condition=models.Q(('run_id__isnull', False)), fields=['run_id'], name='event_by_run'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['job_id', 'id'], name='event_by_job'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['time', 'id'], include=('kind',), name='event_by_time'),
        ),
        migrations.AddConstraint(
            model_name='tally',
            constraint=apps.api.tallies.Counts(name='events_count', table='events_event'),
        ),
    ]
