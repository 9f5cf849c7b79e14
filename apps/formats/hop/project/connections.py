"""Database connections, and the names that Hop's OpenLineage sink gives their tables."""

import re
from xml.etree.ElementTree import Element

from msgspec import Struct

from apps.core import naming
from apps.core.vocabulary import Ref
from apps.formats import values
from apps.formats.hop.project import tags
from apps.formats.hop.project.settings import setting
from apps.formats.hop.project.variables import Variables, names_in
from apps.formats.values import JSON

_SCHEMES = {"postgresql": "postgres", "mariadb": "mysql", "mssqlnative": "mssql", "sqlserver": "mssql"}
_PORTS = {"h2": 8082, "vertica": 5433, "vertica5": 5433, "greenplum": 5432, "monetdb": 50000, "neo4j": 7687}
"""Hop's defaults, for the platforms whose port the resolver does not fill in."""

_HOST = r"(?P<host>(?:\$\{[^}]*\}|[\w.-])+)(?::(?P<port>\$\{[^}]*\}|\d+))?"
_DATABASE = r"(?P<database>(?:\$\{[^}]*\}|[\w.$-])+)"
_URL = re.compile(
    rf"(?:jdbc:)?(?P<scheme>\w++)[\w:+]*?://{_HOST}(?:,[^/;?]*)?(?:/{_DATABASE})?", re.IGNORECASE
)
_ORACLE_URL = re.compile(rf"jdbc:(?P<scheme>oracle):\w+:.*@(?://)?{_HOST}[:/]{_DATABASE}", re.IGNORECASE)
_FILE_URL = re.compile(r"jdbc:(?P<scheme>h2|sqlite|duckdb|derby|hsqldb):(?:file:)?(?P<database>[^;?@]*)")
_LONGEST_URL = 4000
"""Far more than any has. These expressions take quadratic time on some texts."""
_USER = re.compile(r"(?<=://)[^;?]*@")
_DATABASE_PARAMETER = re.compile(rf"[;?&](?:databaseName|database|db)={_DATABASE}", re.IGNORECASE)


class Connection(Struct, frozen=True):
    """As it is written, with its variables. It has no field for a user or a password."""

    plugin: str
    host: str = ""
    port: str = ""
    database: str = ""
    schema: str = ""
    url: str = ""
    """Only its host, port and database are ever passed on."""
    secret_variables: tuple[str, ...] = ()
    """The variables that its password is made of, whatever they are called."""


class Database(Struct, frozen=True):
    namespace: str
    platform: str = ""
    database: str = ""
    schema: str = ""

    def table(self, *parts: str) -> Ref:
        """From the last parts of `database.schema.table`. Blanks are filled in, or else left out."""
        *outer, database, schema, table = ("", "", *parts)
        filled = (*outer, database or self.database, schema or self.schema, table)
        named = [part for part in filled if part]
        # MySQL's schema is its database. The sink puts the connection's before it, and is corrected likewise.
        return Ref(self.namespace, ".".join(named[-2:] if self.platform == "mysql" else named))

    def identifier(self, text: str, quoted: bool) -> str:
        """Quotes stay only where they keep a case that the resolver would otherwise fold."""
        rules = naming.PLATFORMS.get(self.platform)
        matters = quoted and rules and rules.quoting_keeps_case and rules.fold and rules.fold(text) != text
        return f'"{text}"' if matters else text


def read_connection(kind: str, parsed: JSON) -> Connection:
    plugin, holder = kind.removesuffix("-connection"), parsed
    if kind == "rdbms":
        plugin, holder = next(iter(values.mapping(parsed, "rdbms").items()), ("", {}))

    def first(*keys: str) -> str:
        return next(filter(None, (setting(holder, key).strip() for key in keys)), "")

    return Connection(
        plugin=first("pluginId") or plugin,
        host=first("hostname", "server"),
        port=first("port", "boltPort"),
        database=first("databaseName", "dbName", "keyspace"),
        schema=setting(holder, "attributes", "PREFERRED_SCHEMA_NAME").strip(),
        url=first("manualUrl") or setting(holder, "attributes", "CUSTOM_URL"),
        secret_variables=tuple(names_in(first("password", "authenticationPassword"))),
    )


def kettle_connections(root: Element) -> dict[str, Connection]:
    connections = {}
    for each in root.findall("connection"):
        attributes = {
            tags.text(attribute, "code"): tags.text(attribute, "attribute")
            for attribute in tags.rows(each, "attributes/attribute")
        }
        is_named_only = tags.holds(each, "access=JNDI")
        connections[tags.text(each, "name").lower()] = Connection(
            plugin="jndi" if is_named_only else tags.text(each, "type"),
            host="" if is_named_only else tags.text(each, "server"),
            port=tags.text(each, "port"),
            database=tags.text(each, "database"),
            schema=attributes.get("PREFERRED_SCHEMA_NAME", ""),
            url=attributes.get("CUSTOM_URL", ""),
            secret_variables=tuple(names_in(tags.text(each, "password"))),
        )
    return connections


def locate(connection: Connection, variables: Variables) -> Database | None:
    """None where the connection says too little to tell its database from any other."""
    plugin, host, port, database, schema, url = (
        variables.expand(each).strip()
        for each in (
            *(connection.plugin, connection.host, connection.port),
            *(connection.database, connection.schema, connection.url),
        )
    )
    if not host and (address := _address(url)):
        plugin, host, port = address["scheme"], address.get("host", ""), address.get("port", "")
        database = address.get("database") or database
    scheme = _SCHEMES.get(plugin.lower(), plugin.lower())
    # People put driver options after the name of the database.
    database = re.split(r"[;?]", database)[0]
    if not scheme or not (host or database):
        return None
    if not host:
        return Database(f"{scheme}:{database}", scheme, schema=schema)
    known = naming.PLATFORMS.get(scheme)
    default = known.port if known and known.port else _PORTS.get(scheme)
    port = port.removeprefix("-1") or str(default or "")
    host = host.rpartition("@")[2]
    host = host if "${" in host else host.lower()
    return Database(f"{scheme}://{host}:{port}".removesuffix(":"), scheme, database, schema)


def _address(url: str) -> dict[str, str]:
    url = url[:_LONGEST_URL]
    match = _ORACLE_URL.match(url) or _URL.match(_USER.sub("", url)) or _FILE_URL.match(url)
    if match is None:
        return {}
    parameter = _DATABASE_PARAMETER.search(url)
    return match.groupdict("") | (parameter.groupdict("") if parameter else {})
