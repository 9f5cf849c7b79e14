from copy import deepcopy

import pytest

from apps.formats.redaction import redact

SECRETS = [
    {"uri": "postgres://etl:hunter2@db:5432/crm"},
    {"uri": "redis://:hunter2@cache"},
    {"uri": "mysql://etl:p@ss/hunter2@db/crm"},
    {"uri": "snowflake://etl@corp.example:hunter2@acct/db"},
    {"namespace": "jdbc:postgresql://db/crm?user=etl&password=hunter2&ssl=true"},
    {"uri": "jdbc:sqlserver://db;user=etl;Password={hun;ter hunter2}"},
    {"uri": "jdbc:oracle:thin:etl/hunter2@db:1521/crm"},
    {"uri": "https://acct.blob.example/raw?sv=1&sig=hunter2"},
    {"postgres://etl:hunter2@db": {}},
    {"stackTrace": 'OperationalError: "host=db password=hunter2 dbname=crm"'},
    {"message": "could not connect with {'user': 'etl', 'password': 'hunter2'}"},
    {"message": 'config was {"apiKey":"hunter2"}'},
    {"message": "connecting with\n  password: hunter2\n"},
    {"message": "Authorization: Bearer hunter2hunter2"},
    {"bash_command": "PGPASSWORD=hunter2 psql && sqoop import --password hunter2"},
    {"sourceCode": 'connect(password="hunter2"); reader.option("password", "hunter2")'},
    {"repoUrl": "https://hunter2hunter2hunter2@git.example/x.git"},
    {"xml": "<connection><password>hunter2</password></connection>"},
    {"query": "-- don't share\nCREATE USER etl PASSWORD 'hunter2'"},
    {"query": "SELECT 1 /* password=hunter2 */"},
    {"message": "syntax error in: CREATE USER etl WITH PASSWORD 'hunter2'"},
    {"args": ["--db-password", "hunter2"]},
    {"query": "CREATE USER etl WITH PASSWORD 'hunter2'"},
    {"query": "ALTER USER etl IDENTIFIED BY hunter2"},
    {"query": "COPY t FROM 's3://b' CREDENTIALS 'aws_access_key_id=a;aws_secret_access_key=hunter2'"},
    {"query": "CREATE TABLE t WITH ('connector' = 'jdbc', 'password' = 'hunter2')"},
    {"query": 'CREATE TABLE t USING jdbc OPTIONS (user "etl", password "hunter2")'},
    {"query": "SELECT * FROM dblink('host=db password=hunter2', 'SELECT 1')"},
    {"query": "COPY t FROM 's3://b' SECRET_ACCESS_KEY 'hunter2' MASTER_SYMMETRIC_KEY 'hunter2'"},
    {"query": "COPY INTO t FROM @s CREDENTIALS=(AWS_SECRET_KEY='hunter2') ENCRYPTION=(MASTER_KEY='hunter2')"},
    {"query": "CREATE LOGIN etl WITH PASSWORD = N'hunter2'; ALTER ROLE etl PASSWORD E'hunter2'"},
    {"query": "ALTER ROLE etl PASSWORD $$hunter2$$"},
    {"query": "CREATE USER etl IDENTIFIED WITH mysql_native_password BY 'hunter2'"},
    {"query": "SET PASSWORD FOR 'etl'@'%' = 'hunter2'"},
    {"query": "CONNECT etl/hunter2@crm\nSELECT 1 FROM dual;"},
    {"query": ".LOGON crm/etl,hunter2;"},
    {"query": "SET fs.s3a.secret.key=hunter2; SELECT 1"},
    {"environmentVariables": [{"name": "AWS_SECRET_ACCESS_KEY", "value": "hunter2"}]},
    {
        "environmentVariables": [
            {"name": "GITHUB_TOKEN", "value": "hunter2"},
            {"name": "DB_PASS", "value": "hunter2"},
        ]
    },
    {"parameters": [{"key": "dbPassword", "value": "hunter2"}]},
    {
        "properties": {
            "spark.hadoop.fs.s3a.secret.key": "hunter2",
            "spark.openlineage.transport.auth.apiKey": "hunter2",
        }
    },
    {"properties": {"fs.azure.account.key.acct.dfs.example": "hunter2"}},
    {"conf": {"PGPASSWORD": "hunter2", "accessToken": "hunter2", "passwords": ["hunter2"], "pwd": 2}},
]

INNOCENT = [
    {"namespace": "abfss://raw@acct.dfs.core.example", "name": "users/password_resets"},
    {"url": "http://airflow:8080/dags/x/runs/user@example.com"},
    {"url": "http://airflow:8080/grid?user=a@example.com"},
    {"query": "UPDATE u SET password = s.password, token=s.token FROM s WHERE u.secret=s.secret"},
    {"query": 'SELECT "password", "token" FROM "secret" JOIN x ON x."token" = u."token"'},
    {"query": "SELECT 'token', 'a' FROM t WHERE kind = 'password' AND name = 'b'"},
    {"fields": [{"name": "password", "type": "text", "description": "Users are identified by email"}]},
    {"fields": {"password": {"inputFields": [{"name": "users", "field": "password"}]}}},
    {"tasksState": {"refresh_token": "success"}, "tasksDuration": {"rotate_secret": 1.5}},
    {"downstream_task_ids": "['refresh_token', 'end']", "task_id": "refresh_token"},
    {"bypass": "yes", "primary_key": "id", "tokens": 120, "has_password": True, "password": None},
    {"message": "Unexpected token: FROM"},
    {"query": "INSERT INTO t SELECT split_part(url, 'token=', 2) FROM clicks WHERE kind = 'a'"},
    {"query": "SELECT 'boarding pass ' || id FROM a WHERE compass = 'N'"},
    {"from": "Check password: old", "to": "secret=1"},
    {"uri": "hdfs://nn:8020/user/etl@CORP", "cause": "kafka://a:9092,b:9092 is down, ask ops@example.com"},
]


@pytest.mark.parametrize("facet", SECRETS, ids=str)
@pytest.mark.pitfall("passwords")
def test_a_credential_is_removed(facet):
    facet = deepcopy(facet)
    assert redact(facet)
    assert "hunter2" not in str(facet)
    assert not redact(facet), "an exported event must keep its hash when it is imported again"


@pytest.mark.parametrize("facet", INNOCENT, ids=str)
def test_what_only_looks_like_one_is_kept(facet):
    redacted = deepcopy(facet)
    assert not redact(redacted), redacted


def test_the_rest_of_an_address_is_kept():
    facet = {"uri": "from postgres://etl:p@ss@db:5432/crm?password=x&ssl=1 to a@example.com"}
    redact(facet)
    assert facet["uri"] == "from postgres://etl:REDACTED@db:5432/crm?password=REDACTED&ssl=1 to a@example.com"
