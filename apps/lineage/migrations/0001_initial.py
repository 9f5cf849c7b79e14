import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('catalog', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Checkpoint',
            fields=[
                ('owner_id', models.UUIDField(primary_key=True, serialize=False)),
                ('cut', models.DateTimeField()),
                ('context', models.UUIDField(help_text='The hash of all that it assumed besides the events before the cut.')),
                ('state', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='CreatedTable',
            fields=[
                ('pk', models.CompositePrimaryKey('owner_id', 'dataset_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('owner_id', models.UUIDField()),
                ('dataset_id', models.UUIDField(db_index=True)),
                ('at', models.DateTimeField()),
                ('columns', models.JSONField(null=True)),
                ('revised_at', models.DateTimeField(help_text='By the clock.')),
                ('revisions', models.IntegerField(help_text='How often the columns have changed in quick succession.')),
            ],
        ),
        migrations.CreateModel(
            name='ParsedSql',
            fields=[
                ('pk', models.CompositePrimaryKey('query_id', 'dialect', 'parser', blank=True, editable=False, primary_key=True, serialize=False)),
                ('query_id', models.UUIDField(help_text='The document with the text.')),
                ('dialect', models.TextField()),
                ('parser', models.IntegerField(help_text='The version of the parser that made it.')),
                ('script', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Reliance',
            fields=[
                ('pk', models.CompositePrimaryKey('key', 'owner_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('key', models.UUIDField(help_text="A dataset's id, or a table key.")),
                ('owner_id', models.UUIDField()),
            ],
        ),
        migrations.CreateModel(
            name='ManualEdge',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('source_namespace', models.TextField()),
                ('source_name', models.TextField()),
                ('target_namespace', models.TextField()),
                ('target_name', models.TextField()),
                ('note', models.TextField(blank=True, help_text='Shown to anyone who asks why this edge exists.')),
                ('valid_from', models.DateTimeField(default=django.utils.timezone.now)),
                ('valid_until', models.DateTimeField(blank=True, help_text='Ends the edge but keeps its history, which deleting does not.', null=True)),
                ('author', models.TextField(editable=False)),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('valid_until__isnull', True), ('valid_until__gt', models.F('valid_from')), _connector='OR'), name='manual_edge_ends_after_start', violation_error_message='“Valid until” must be later than “Valid from”.')],
            },
        ),
        migrations.CreateModel(
            name='Mark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cause', models.TextField(choices=[('owner', "Derive this owner's evidence"), ('runs', "A job's runs or definitions changed"), ('graph', 'A pipeline was defined'), ('dataset', 'A dataset was dropped or created again'), ('identity', 'A dataset is new, or what joins it to others changed'), ('written', "One of a dataset's several names was written or dropped"), ('name', "What a table's name means, or its columns, changed"), ('script', "A statement of this run's script changed"), ('ancestry', "A run's place among its ancestors changed"), ('tree', 'A run changed that may use a temporary table'), ('tree_left', 'A run moved away from under this one'), ('hiding', 'Something was hidden or restored')])),
                ('subject_id', models.UUIDField()),
                ('since', models.DateTimeField(help_text='Nothing before this event time is affected.')),
                ('error', models.TextField(help_text='Why derivation failed. Such a mark is set aside.', null=True)),
                ('queued_at', models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
            ],
            options={
                'verbose_name': 'failed derivation',
                'indexes': [models.Index(fields=['subject_id'], name='mark_by_subject'), models.Index(condition=models.Q(('error__isnull', False)), fields=['id'], name='mark_failures'), models.Index(condition=models.Q(('cause', 'identity')), fields=['id'], name='mark_identities'), models.Index(condition=models.Q(('cause__in', ['identity', 'owner']), _negated=True), fields=['id'], name='mark_to_spread')],
            },
        ),
        migrations.CreateModel(
            name='Evidence',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('owner_id', models.UUIDField(help_text='The job, the dataset with its own lineage, or the manual edge.')),
                ('source_id', models.UUIDField()),
                ('target_id', models.UUIDField()),
                ('ends', models.TextField(choices=[('dataset-dataset', 'dataset-dataset'), ('dataset-job', 'dataset-job'), ('job-dataset', 'job-dataset'), ('job-job', 'job-job'), ('columns', 'columns')])),
                ('kind', models.SmallIntegerField(choices=[(10, 'declared'), (20, 'hops'), (30, 'sql'), (40, 'columns'), (50, 'sole'), (60, 'assumed')])),
                ('explanation', models.JSONField(help_text='An Explanation, as of last_seen.')),
                ('column_maps', models.JSONField(help_text='A list of [document id, from, until or null]. None outlasts the row.', null=True)),
                ('opened_at', models.DateTimeField()),
                ('last_seen', models.DateTimeField()),
                ('closed_at', models.DateTimeField(null=True)),
                ('closure', models.TextField(choices=[('rewritten', 'rewritten'), ('replaced', 'replaced'), ('redefined', 'redefined'), ('task_removed', 'task_removed'), ('named', 'named'), ('dropped', 'dropped'), ('stale', 'stale'), ('withdrawn', 'withdrawn')], null=True)),
                ('event', models.UUIDField(help_text='The digest of the event that last showed it.', null=True)),
                ('job', models.ForeignKey(db_constraint=False, db_index=False, help_text='The owner, if that is a job.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
                ('run', models.ForeignKey(db_constraint=False, db_index=False, help_text='The run that last showed it, if any did.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.run')),
            ],
            options={
                'verbose_name_plural': 'evidence',
                'indexes': [models.Index(fields=['source_id', 'target_id'], name='evidence_downstream'), models.Index(fields=['target_id', 'source_id'], name='evidence_upstream'), models.Index(fields=['owner_id', 'closed_at'], name='evidence_by_owner'), models.Index(fields=['opened_at'], name='evidence_openings'), models.Index(condition=models.Q(('closed_at__isnull', False)), fields=['closed_at'], name='evidence_closings'), models.Index(condition=models.Q(('column_maps__1__isnull', False)), fields=['id'], name='evidence_remapped')],
            },
        ),
        migrations.CreateModel(
            name='HiddenEvidence',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('owner_id', models.UUIDField(help_text='The job, the dataset with its own lineage, or the manual edge.')),
                ('source_id', models.UUIDField()),
                ('target_id', models.UUIDField()),
                ('ends', models.TextField(choices=[('dataset-dataset', 'dataset-dataset'), ('dataset-job', 'dataset-job'), ('job-dataset', 'job-dataset'), ('job-job', 'job-job'), ('columns', 'columns')])),
                ('kind', models.SmallIntegerField(choices=[(10, 'declared'), (20, 'hops'), (30, 'sql'), (40, 'columns'), (50, 'sole'), (60, 'assumed')])),
                ('explanation', models.JSONField(help_text='An Explanation, as of last_seen.')),
                ('column_maps', models.JSONField(help_text='A list of [document id, from, until or null]. None outlasts the row.', null=True)),
                ('opened_at', models.DateTimeField()),
                ('last_seen', models.DateTimeField()),
                ('closed_at', models.DateTimeField(null=True)),
                ('closure', models.TextField(choices=[('rewritten', 'rewritten'), ('replaced', 'replaced'), ('redefined', 'redefined'), ('task_removed', 'task_removed'), ('named', 'named'), ('dropped', 'dropped'), ('stale', 'stale'), ('withdrawn', 'withdrawn')], null=True)),
                ('event', models.UUIDField(help_text='The digest of the event that last showed it.', null=True)),
                ('job', models.ForeignKey(db_constraint=False, db_index=False, help_text='The owner, if that is a job.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
                ('run', models.ForeignKey(db_constraint=False, db_index=False, help_text='The run that last showed it, if any did.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.run')),
            ],
            options={
                'verbose_name_plural': 'hidden evidence',
                'indexes': [models.Index(fields=['source_id', 'target_id'], name='hidden_evidence_downstream'), models.Index(fields=['target_id'], name='hidden_evidence_upstream'), models.Index(fields=['owner_id'], name='hidden_evidence_by_owner')],
            },
        ),
    ]
