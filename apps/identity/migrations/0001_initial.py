from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='AliasRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('note', models.TextField(blank=True, help_text='Why, for whoever comes after you.')),
                ('author', models.TextField(editable=False)),
                ('source_namespace', models.TextField()),
                ('source_prefix', models.TextField(blank=True, help_text='Only names that start with this. It is taken off.')),
                ('target_namespace', models.TextField()),
                ('target_prefix', models.TextField(blank=True, help_text='Put in front of what is left of each name.')),
                ('is_datasource', models.BooleanField(default=False, editable=False)),
                ('default_database', models.TextField(blank=True, help_text='For tables that are named without one.')),
                ('default_schema', models.TextField(blank=True, help_text='For tables that are named without one.')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Merge',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('note', models.TextField(blank=True, help_text='Why, for whoever comes after you.')),
                ('author', models.TextField(editable=False)),
                ('source_namespace', models.TextField()),
                ('source_name', models.TextField()),
                ('source_job', models.UUIDField(blank=True, help_text='The job that the name is local to, if any.', null=True)),
                ('target_namespace', models.TextField()),
                ('target_name', models.TextField()),
                ('target_job', models.UUIDField(blank=True, help_text='The job that the name is local to, if any.', null=True)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Split',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('note', models.TextField(blank=True, help_text='Why, for whoever comes after you.')),
                ('author', models.TextField(editable=False)),
                ('namespace', models.TextField()),
                ('name', models.TextField()),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
