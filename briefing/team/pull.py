"""The other machines' ledger rows, from the server."""

from briefing.db import Database
from briefing.peers import marks, views
from briefing.team.rows import KEYS, Row, fetch, shifted
from briefing.team.server import Server

BATCH = 1000
BACKLOG = 20_000  # of changes: a machine that is further behind skips ahead
FIRST_PULL = 2_000


def pull(db: Database, server: Server) -> None:
    ours = f"@{marks.origin(db)}/"
    prefix = f"team:cursor:{server.schema}:{server.identity}:"
    cursors = marks.under(db, marks.STORE, prefix)
    heads = server.rows("SELECT " + ", ".join(f"(SELECT coalesce(max(rev), 0) FROM {table})" for table in KEYS))[0]
    for table, head in zip(KEYS, heads, strict=True):
        cursor = cursors.get(prefix + table, 0)
        cursor = 0 if cursor > max(heads) else cursor  # the server was restored from a backup
        if table in ("changes", "work") and head - cursor > FIRST_PULL:
            sql = f"SELECT rev FROM {table} ORDER BY rev DESC LIMIT 1 OFFSET ?"
            cursor = max(cursor, server.value(sql, BACKLOG if cursor else FIRST_PULL) or 0)
        while cursor < head:
            rows = fetch(server, f"SELECT * FROM {table} WHERE rev > ? ORDER BY rev LIMIT {BATCH}", cursor)
            cursor = rows[-1]["rev"] if rows else head
            rows.sort(key=lambda row: row.get("seq", 0) if table == "changes" else row["rev"])
            with db:
                for row in rows:
                    if not row.get("worktree", "").startswith(ours):
                        _apply(db, table, shifted(row, -server.lead))
                marks.put(db, marks.STORE, prefix + table, cursor)


def _apply(db: Database, table: str, row: Row) -> None:
    where = " AND ".join(f"{column} = ?" for column in KEYS[table].split(", "))
    known = fetch(db, f"SELECT * FROM {table} WHERE {where}", *(row[column] for column in KEYS[table].split(", ")))
    if known and (known[0]["rev"] or 0) >= row["rev"]:
        return
    if table == "changes":
        del row["seq"]  # the order here is the order of arrival
    elif table == "work":
        row["seq"] = views.last_seq(db)
    elif table == "claims" and known:
        is_unsent = known[0]["rev"] is None or known[0]["rev"] < 0
        if is_unsent and not row["freed_by"]:
            return
        row |= {"digest": known[0]["digest"], "token": known[0]["token"]}
    db.put(table, KEYS[table], row)
