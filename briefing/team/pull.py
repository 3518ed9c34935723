"""The other machines' ledger rows, from the server."""

from briefing.db import Database
from briefing.peers import marks, views
from briefing.team.rows import KEYS, Row, by_key, fetch, shifted
from briefing.team.server import Server

BATCH = 1000
BACKLOG = 20_000  # of changes: a machine that is further behind skips ahead
FIRST_PULL = 2_000
_LEDGER, _CURSOR = "team:ledger", "team:cursor:"


def join(db: Database, server: Server) -> None:
    """On another project, another server, or one restored from a backup, forget its rows and send ours again."""
    with db:
        known, cursors = marks.get(db, marks.STORE, _LEDGER), marks.under(db, marks.STORE, _CURSOR)
    identity, heads = server.heads()
    if known == identity and all(cursors.get(_CURSOR + table, 0) <= heads[table] for table in ("changes", "notes")):
        return
    with db:
        if known and marks.get(db, marks.STORE, _LEDGER) == known:
            for table in KEYS:
                column = "id" if table == "agents" else "agent"
                db.run(f"DELETE FROM {table} WHERE {column} IN (SELECT id FROM agents WHERE machine != '')")
                db.run(f"UPDATE {table} SET rev = NULL")
            marks.forget(db, marks.STORE, _CURSOR)
        marks.put(db, marks.STORE, _LEDGER, identity)


def pull(db: Database, server: Server) -> None:
    ours, cursors = f"@{marks.origin(db)}/", marks.under(db, marks.STORE, _CURSOR)
    for table, head in server.heads()[1].items():
        cursor = cursors.get(_CURSOR + table, 0)
        if table in ("changes", "work") and head - cursor > FIRST_PULL:
            sql = f"SELECT rev FROM {table} ORDER BY rev DESC LIMIT 1 OFFSET ?"
            cursor = max(cursor, server.value(sql, BACKLOG if cursor else FIRST_PULL) or 0)
        while cursor < head:
            rows = fetch(server, f"SELECT * FROM {table} WHERE rev > ? ORDER BY rev LIMIT {BATCH}", cursor)
            cursor = rows[-1]["rev"] if rows else head
            with db:
                for row in sorted(rows, key=lambda row: row.get("seq", 0)):
                    if not row.get("worktree", "").startswith(ours):
                        _apply(db, table, shifted(row, -server.lead))
                marks.put(db, marks.STORE, _CURSOR + table, cursor)


def _apply(db: Database, table: str, row: Row) -> None:
    where, key = by_key(table, row)
    known = fetch(db, f"SELECT * FROM {table} WHERE {where}", *key)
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
