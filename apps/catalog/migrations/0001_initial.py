import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.functions.comparison
import django.db.models.functions.text
from django.contrib.postgres.operations import TrigramExtension
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        TrigramExtension(),
        migrations.CreateModel(
            name='DeclaredEnd',
            fields=[
                ('pk', models.CompositePrimaryKey('end_id', 'owner_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('end_id', models.UUIDField()),
                ('owner_id', models.UUIDField(help_text='The job, or the dataset with its own lineage.')),
            ],
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('body', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Hiding',
            fields=[
                ('id', models.UUIDField(editable=False, help_text='That of what it hides.', primary_key=True, serialize=False)),
                ('kind', models.TextField(choices=[('dataset', 'Dataset'), ('job', 'Job or pipeline'), ('dataset_namespace', 'Namespace of datasets'), ('job_namespace', 'Namespace of jobs')])),
                ('namespace', models.TextField()),
                ('name', models.TextField(blank=True, help_text='Leave it empty to hide a namespace.')),
                ('job', models.UUIDField(editable=False, help_text='The job that the name is local to, if any.', null=True)),
                ('note', models.TextField(blank=True, help_text='Why, for whoever opens a link to it.')),
                ('author', models.TextField(editable=False)),
                ('hidden_at', models.DateTimeField(editable=False)),
            ],
            options={
                'verbose_name': 'hidden thing',
            },
        ),
        migrations.CreateModel(
            name='Namespace',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('kind', models.TextField(choices=[('dataset', 'dataset'), ('job', 'job')])),
                ('name', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Orphan',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name='Dataset',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('namespace_key', models.UUIDField(help_text='The id of the namespace.')),
                ('namespace', models.TextField()),
                ('name', models.TextField()),
                ('first_seen', models.DateTimeField(null=True)),
                ('last_seen', models.DateTimeField(null=True)),
                ('facets', models.JSONField(default=dict, help_text='By key: [stamp, document id, or null once deleted].')),
                ('stamps', models.JSONField(default=dict, help_text='By column: the stamp of the event that set it.')),
                ('merged_because', models.TextField(choices=[('spelling', 'spelling'), ('symlink', 'symlink'), ('moved', 'moved'), ('rename', 'rename'), ('rule', 'rule'), ('administrator', 'administrator')], null=True)),
                ('table_key', models.UUIDField(help_text='The hash of its last name, by which SQL may find it.', null=True)),
                ('widest_schema', models.JSONField(help_text='Of the others: [column count, document id].', null=True)),
                ('is_transient', models.BooleanField(default=False, help_text='It is only a name for a step in a query.')),
                ('written_at', models.DateTimeField(help_text='The last run event that listed it as an output.', null=True)),
                ('dropped_at', models.DateTimeField(help_text='Set while it is dropped and not created again.', null=True)),
                ('merged_into', models.ForeignKey(db_constraint=False, db_index=False, help_text='Set where this is another name of that dataset.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.dataset')),
                ('schema', models.ForeignKey(db_constraint=False, db_index=False, help_text='The latest that lists every column.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.document')),
            ],
        ),
        migrations.CreateModel(
            name='DatasetSchema',
            fields=[
                ('pk', models.CompositePrimaryKey('dataset_id', 'document_id', 'whole', blank=True, editable=False, primary_key=True, serialize=False)),
                ('whole', models.BooleanField(help_text='False if a reader sent it, which may list only what it read.')),
                ('first_at', models.DateTimeField()),
                ('last_at', models.DateTimeField()),
                ('dataset', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.dataset')),
                ('document', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.document')),
            ],
        ),
        migrations.CreateModel(
            name='Hidden',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('kind', models.TextField(choices=[('dataset', 'Dataset'), ('job', 'Job or pipeline'), ('dataset_namespace', 'Namespace of datasets'), ('job_namespace', 'Namespace of jobs')])),
                ('hiding', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.hiding')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('namespace_key', models.UUIDField(help_text='The id of the namespace.')),
                ('namespace', models.TextField()),
                ('name', models.TextField()),
                ('first_seen', models.DateTimeField(null=True)),
                ('last_seen', models.DateTimeField(null=True)),
                ('facets', models.JSONField(default=dict, help_text='By key: [stamp, document id, or null once deleted].')),
                ('stamps', models.JSONField(default=dict, help_text='By column: the stamp of the event that set it.')),
                ('type', models.TextField(null=True)),
                ('integration', models.TextField(null=True)),
                ('processing', models.TextField(null=True)),
                ('is_pipeline', models.BooleanField(default=False, help_text='It has a graph, or tasks that describe one.')),
                ('is_minor', models.BooleanField(default=False, help_text='A detail of its parent, which lists leave out.')),
                ('is_step', models.BooleanField(default=False, help_text="Its runs tell of its parent's lineage.")),
                ('cues', models.JSONField(default=dict, help_text='By facet: [stamp, its sensors, triggers and assets].')),
                ('fragment', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.document')),
                ('parent', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
            ],
        ),
        migrations.CreateModel(
            name='Handle',
            fields=[
                ('pk', models.CompositePrimaryKey('handle', 'job_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('handle', models.UUIDField(help_text='The id of a job that it starts, or one from `apps.core.cues`.')),
                ('job', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
            ],
        ),
        migrations.AddField(
            model_name='dataset',
            name='local_to',
            field=models.ForeignKey(db_constraint=False, db_index=False, help_text='Set where the name identifies nothing.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job'),
        ),
        migrations.CreateModel(
            name='JobDataset',
            fields=[
                ('pk', models.CompositePrimaryKey('job_id', 'dataset_id', 'role', blank=True, editable=False, primary_key=True, serialize=False)),
                ('role', models.TextField(choices=[('read', 'read'), ('write', 'write'), ('drop', 'drop')])),
                ('reported', models.BooleanField(default=True, help_text='False where only SQL shows it.')),
                ('first_at', models.DateTimeField()),
                ('last_at', models.DateTimeField()),
                ('replaced', models.BooleanField(db_default=False, help_text="Only the job's definition names it so. Its runs gave the real name.")),
                ('dataset', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.dataset')),
                ('job', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
            ],
        ),
        migrations.CreateModel(
            name='JobParent',
            fields=[
                ('pk', models.CompositePrimaryKey('parent_id', 'job_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('job', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
                ('parent', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
            ],
        ),
        migrations.CreateModel(
            name='Notice',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('message', models.TextField()),
                ('first_at', models.DateTimeField()),
                ('last_at', models.DateTimeField()),
                ('last_stamp', models.TextField(help_text='Names the event that last caused it.')),
                ('job', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
            ],
        ),
        migrations.CreateModel(
            name='PipelineVersion',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('makes_edges', models.BooleanField()),
                ('first_at', models.DateTimeField()),
                ('last_stamp', models.TextField(db_collation='C', help_text='The greatest marks the latest version.')),
                ('pipeline', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
            ],
        ),
        migrations.CreateModel(
            name='PipelineNode',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('job_id', models.UUIDField()),
                ('is_named', models.BooleanField(help_text='The node names this job, rather than implying it by its own name.')),
                ('name', models.TextField()),
                ('pipeline', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
                ('version', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.pipelineversion')),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('reported_id', models.TextField(help_text='The run id as sent, where it is no UUID.', null=True)),
                ('alias', models.UUIDField(help_text='The hash of reported_id.', null=True)),
                ('is_task', models.BooleanField(default=False, help_text="It says that it is a node of that job's graph.")),
                ('is_minor', models.BooleanField(default=False, help_text='A detail of its parent, which lists leave out.')),
                ('has_sql', models.BooleanField(default=False)),
                ('stands_alone', models.BooleanField(default=False, help_text='It is a task or names datasets, so its SQL is its own.')),
                ('family', models.GeneratedField(db_persist=True, expression=django.db.models.functions.comparison.Coalesce('root_id', 'parent_id', 'id', output_field=models.UUIDField()), help_text="The highest ancestor that the run's own events name.", output_field=models.UUIDField())),
                ('state', models.TextField(choices=[('running', 'running'), ('succeeded', 'succeeded'), ('failed', 'failed'), ('aborted', 'aborted'), ('skipped', 'skipped'), ('upstream_failed', 'upstream_failed')], null=True)),
                ('seen_at', models.DateTimeField(help_text='Its earliest mention by any event. Runs are listed by this.')),
                ('first_at', models.DateTimeField(null=True)),
                ('last_at', models.DateTimeField(null=True)),
                ('started_at', models.DateTimeField(null=True)),
                ('ended_at', models.DateTimeField(null=True)),
                ('nominal_at', models.DateTimeField(null=True)),
                ('attempt', models.IntegerField(null=True)),
                ('instances', models.JSONField(default=dict, help_text='By index: the state of each mapped instance in it.')),
                ('error', models.JSONField(help_text='message and stack_trace.', null=True)),
                ('execution', models.JSONField(default=dict, help_text='By field of an Execution: [stamp, value].')),
                ('facets', models.JSONField(default=dict, help_text='By key: the stamp of the event that last sent it.')),
                ('stamps', models.JSONField(default=dict)),
                ('job', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
                ('node_states', models.ForeignKey(db_constraint=False, db_index=False, help_text='By node name: its state.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.document')),
                ('parent', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.run')),
                ('parent_job', models.ForeignKey(db_constraint=False, db_index=False, help_text="As the run's own events name it.", null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.job')),
                ('root', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.run')),
                ('sql', models.ForeignKey(db_constraint=False, db_index=False, help_text='The `sql` facet, as this run sent it.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.document')),
                ('version', models.ForeignKey(db_constraint=False, db_index=False, help_text='If the run sent its graph.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.pipelineversion')),
            ],
        ),
        migrations.CreateModel(
            name='Observation',
            fields=[
                ('pk', models.CompositePrimaryKey('run_id', 'report_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('first_stamp', models.TextField()),
                ('last_stamp', models.TextField()),
                ('report', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.document')),
                ('run', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.run')),
            ],
        ),
        migrations.CreateModel(
            name='Definition',
            fields=[
                ('pk', models.CompositePrimaryKey('owner_id', 'at', 'stamp', blank=True, editable=False, primary_key=True, serialize=False)),
                ('owner_id', models.UUIDField(help_text='The job or dataset.')),
                ('at', models.DateTimeField()),
                ('stamp', models.TextField(db_collation='C')),
                ('is_graph', models.BooleanField(help_text='The document is a pipeline version rather than a report.')),
                ('document', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.document')),
                ('run', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.run')),
            ],
        ),
        migrations.AddField(
            model_name='dataset',
            name='written_by',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.run'),
        ),
        migrations.CreateModel(
            name='RunDataset',
            fields=[
                ('pk', models.CompositePrimaryKey('run_id', 'dataset_id', 'role', blank=True, editable=False, primary_key=True, serialize=False)),
                ('role', models.TextField(choices=[('read', 'read'), ('write', 'write'), ('drop', 'drop')])),
                ('reported', models.BooleanField(default=True, help_text='False where only SQL shows it.')),
                ('first_at', models.DateTimeField()),
                ('partitions', models.JSONField(default=list)),
                ('mode', models.TextField(help_text='`incremental` or `cdc`, for a read of changes only.', null=True)),
                ('rows', models.BigIntegerField(null=True)),
                ('size', models.BigIntegerField(help_text='In bytes.', null=True)),
                ('assertions', models.JSONField(help_text='A list of assertion, success, column and severity.', null=True)),
                ('facets', models.JSONField(default=dict, help_text="Input or output facets, kept as a run's are.")),
                ('stamps', models.JSONField(default=dict)),
                ('dataset', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.dataset')),
                ('run', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.run')),
            ],
        ),
        migrations.CreateModel(
            name='Column',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('path', models.TextField()),
                ('dataset', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.dataset')),
            ],
            options={
                'indexes': [models.Index(fields=['dataset'], name='column_by_dataset'), models.Index(django.db.models.functions.comparison.Collate(models.Func('path', output_field=models.TextField(), template="left(split_part(translate(lower(%(expressions)s), '/', '.'), '.', -1), 200)"), 'C'), name='column_by_last_part'), django.contrib.postgres.indexes.GinIndex(django.contrib.postgres.indexes.OpClass(django.db.models.functions.text.Lower('path'), name='gin_trgm_ops'), name='column_path_trigrams')],
            },
        ),
        migrations.CreateModel(
            name='DatasetLink',
            fields=[
                ('pk', models.CompositePrimaryKey('source_id', 'target_id', 'kind', blank=True, editable=False, primary_key=True, serialize=False)),
                ('kind', models.TextField(choices=[('location', 'location'), ('symlink', 'symlink'), ('rename', 'rename'), ('rule', 'rule')])),
                ('whole', models.BooleanField(help_text='A location was given as itself, not only as a partition of it.')),
                ('first_at', models.DateTimeField()),
                ('last_at', models.DateTimeField()),
                ('undone_at', models.DateTimeField(help_text='When the table was dropped, or the rename failed.', null=True)),
                ('source', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.dataset')),
                ('target', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.dataset')),
            ],
            options={
                'indexes': [models.Index(fields=['target'], name='link_by_target')],
            },
        ),
        migrations.CreateModel(
            name='DatasetName',
            fields=[
                ('id', models.UUIDField(primary_key=True, serialize=False)),
                ('namespace', models.TextField()),
                ('name', models.TextField()),
                ('dataset', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalog.dataset')),
            ],
            options={
                'indexes': [models.Index(fields=['dataset'], name='name_by_dataset')],
            },
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(django.db.models.functions.comparison.Collate(django.db.models.functions.text.Lower(django.db.models.functions.text.Left('name', 200)), 'C'), models.F('id'), name='job_by_name'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(models.F('namespace_key'), django.db.models.functions.comparison.Collate(django.db.models.functions.text.Lower(django.db.models.functions.text.Left('name', 200)), 'C'), models.F('id'), name='job_by_namespace'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(django.db.models.functions.comparison.Collate(django.db.models.functions.text.Lower(django.db.models.functions.text.Left('name', 200)), 'C'), models.F('id'), condition=models.Q(('is_pipeline', True)), name='job_pipelines'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(condition=models.Q(('is_minor', True)), fields=['namespace_key'], name='job_minor'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['parent'], name='job_by_parent'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(django.db.models.functions.comparison.Collate(models.Func('name', output_field=models.TextField(), template="left(split_part(translate(lower(%(expressions)s), '/', '.'), '.', -1), 200)"), 'C'), name='job_by_last_part'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=django.contrib.postgres.indexes.GinIndex(django.contrib.postgres.indexes.OpClass(django.db.models.functions.text.Lower('name'), name='gin_trgm_ops'), name='job_name_trigrams'),
        ),
        migrations.AddIndex(
            model_name='jobdataset',
            index=models.Index(fields=['dataset', 'role'], name='job_by_dataset'),
        ),
        migrations.AddIndex(
            model_name='jobdataset',
            index=models.Index(condition=models.Q(('replaced', True)), fields=['dataset'], name='job_dataset_replaced'),
        ),
        migrations.AddIndex(
            model_name='jobparent',
            index=models.Index(fields=['job'], name='parent_by_job'),
        ),
        migrations.AddIndex(
            model_name='notice',
            index=models.Index(fields=['job'], name='notice_by_job'),
        ),
        migrations.AddIndex(
            model_name='notice',
            index=models.Index(fields=['last_at', 'id'], name='notice_by_time'),
        ),
        migrations.AddIndex(
            model_name='pipelineversion',
            index=models.Index(fields=['pipeline'], name='version_by_pipeline'),
        ),
        migrations.AddIndex(
            model_name='pipelinenode',
            index=models.Index(fields=['job_id', 'version'], name='node_by_job'),
        ),
        migrations.AddIndex(
            model_name='pipelinenode',
            index=models.Index(models.F('pipeline'), django.db.models.functions.comparison.Collate(django.db.models.functions.text.Lower(django.db.models.functions.text.Left('name', 200)), 'C'), name='node_by_pipeline'),
        ),
        migrations.AddIndex(
            model_name='pipelinenode',
            index=models.Index(django.db.models.functions.comparison.Collate(models.Func('name', output_field=models.TextField(), template="left(split_part(translate(lower(%(expressions)s), '/', '.'), '.', -1), 200)"), 'C'), name='node_by_last_part'),
        ),
        migrations.AddIndex(
            model_name='pipelinenode',
            index=django.contrib.postgres.indexes.GinIndex(django.contrib.postgres.indexes.OpClass(django.db.models.functions.text.Lower('name'), name='gin_trgm_ops'), name='node_name_trigrams'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['job', 'seen_at', 'id'], name='run_by_job'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(models.F('job'), django.db.models.functions.comparison.Coalesce('nominal_at', 'started_at', 'first_at', 'seen_at'), name='run_by_schedule'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['seen_at', 'id'], name='run_by_time'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(condition=models.Q(('state', 'succeeded'), _negated=True), fields=['state', 'seen_at', 'id'], name='run_by_state'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(condition=models.Q(('parent__isnull', False)), fields=['parent', 'job'], name='run_by_parent'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(condition=models.Q(('has_sql', True), ('stands_alone', False)), fields=['parent'], name='run_statements'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(condition=models.Q(('is_minor', True)), fields=['seen_at'], name='run_minor'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['family'], name='run_by_family'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(condition=models.Q(('alias__isnull', False)), fields=['alias'], name='run_by_alias'),
        ),
        migrations.AddIndex(
            model_name='definition',
            index=models.Index(condition=models.Q(('is_graph', False)), fields=['at'], name='definition_reports'),
        ),
        migrations.AddIndex(
            model_name='dataset',
            index=models.Index(django.db.models.functions.comparison.Collate(django.db.models.functions.text.Lower(django.db.models.functions.text.Left('name', 200)), 'C'), models.F('id'), name='dataset_by_name'),
        ),
        migrations.AddIndex(
            model_name='dataset',
            index=models.Index(models.F('namespace_key'), django.db.models.functions.comparison.Collate(django.db.models.functions.text.Lower(django.db.models.functions.text.Left('name', 200)), 'C'), models.F('id'), name='dataset_by_namespace'),
        ),
        migrations.AddIndex(
            model_name='dataset',
            index=models.Index(condition=models.Q(('merged_into__isnull', False)), fields=['merged_into'], name='dataset_aliases'),
        ),
        migrations.AddIndex(
            model_name='dataset',
            index=models.Index(condition=models.Q(('table_key__isnull', False)), fields=['table_key'], name='dataset_by_table'),
        ),
        migrations.AddIndex(
            model_name='dataset',
            index=models.Index(condition=models.Q(('dropped_at__isnull', False)), fields=['dropped_at'], name='dataset_drops'),
        ),
        migrations.AddIndex(
            model_name='dataset',
            index=models.Index(django.db.models.functions.comparison.Collate(models.Func('name', output_field=models.TextField(), template="left(split_part(translate(lower(%(expressions)s), '/', '.'), '.', -1), 200)"), 'C'), name='dataset_by_last_part'),
        ),
        migrations.AddIndex(
            model_name='dataset',
            index=django.contrib.postgres.indexes.GinIndex(django.contrib.postgres.indexes.OpClass(django.db.models.functions.text.Lower('name'), name='gin_trgm_ops'), name='dataset_name_trigrams'),
        ),
        migrations.AddIndex(
            model_name='rundataset',
            index=models.Index(fields=['dataset', 'first_at'], name='run_by_dataset'),
        ),
    ]
