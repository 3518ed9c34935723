"""The store's tables. A released migration is never edited: a change is a new one at the end."""

# The ledger, in SQL that SQLite and PostgreSQL both take. `rev` is a row's place in the team server's order,
# and is NULL while this machine has a version that the server lacks.
_LEDGER_1 = """
CREATE TABLE agents (
    id TEXT PRIMARY KEY, client TEXT NOT NULL, parent TEXT NOT NULL DEFAULT '', name TEXT NOT NULL DEFAULT '',
    machine TEXT NOT NULL DEFAULT '', worktree TEXT NOT NULL, branch TEXT NOT NULL,
    started DOUBLE PRECISION NOT NULL, seen DOUBLE PRECISION NOT NULL, wrote DOUBLE PRECISION,
    ended DOUBLE PRECISION, outcome TEXT NOT NULL DEFAULT '', rev BIGINT
);
CREATE INDEX agents_seen ON agents (seen);
CREATE INDEX agents_wrote ON agents (wrote);
CREATE INDEX agents_rev ON agents (rev);
CREATE TABLE changes (
    seq INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, worktree TEXT NOT NULL,
    branch TEXT NOT NULL, path TEXT NOT NULL, tool TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL,
    moved_to TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, diff TEXT, rev BIGINT
);
CREATE INDEX changes_path ON changes (path, worktree, seq);
CREATE INDEX changes_rev ON changes (rev);
CREATE TABLE work (
    agent TEXT NOT NULL, worktree TEXT NOT NULL, path TEXT NOT NULL, branch TEXT NOT NULL, old TEXT NOT NULL,
    new TEXT NOT NULL, moved_to TEXT NOT NULL, seq BIGINT NOT NULL, at DOUBLE PRECISION NOT NULL, summary TEXT,
    rev BIGINT, PRIMARY KEY (agent, worktree, path)
);
CREATE INDEX work_path ON work (path, at);
CREATE INDEX work_agent ON work (agent, seq);
CREATE INDEX work_seq ON work (seq);
CREATE INDEX work_rev ON work (rev);
CREATE TABLE claims (
    id TEXT PRIMARY KEY, agent TEXT NOT NULL, pattern TEXT NOT NULL, intent TEXT NOT NULL,
    acquired DOUBLE PRECISION NOT NULL, expires DOUBLE PRECISION NOT NULL, ttl DOUBLE PRECISION NOT NULL,
    digest TEXT, token TEXT NOT NULL, freed_by TEXT NOT NULL, reason TEXT NOT NULL, rev BIGINT
);
CREATE INDEX claims_expires ON claims (expires);
CREATE INDEX claims_agent ON claims (agent, freed_by);
CREATE INDEX claims_rev ON claims (rev);
CREATE TABLE notes (
    key TEXT NOT NULL, revision BIGINT NOT NULL, text TEXT NOT NULL, agent TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL, operation TEXT UNIQUE, rev BIGINT, PRIMARY KEY (key, revision)
);
CREATE INDEX notes_at ON notes (at);
CREATE INDEX notes_rev ON notes (rev);
"""

# What never leaves this machine.
_VIEWS_1 = """
CREATE TABLE blobs (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE views (
    agent TEXT, worktree TEXT, path TEXT, seen TEXT NOT NULL, studied TEXT NOT NULL, since INTEGER NOT NULL,
    read_at REAL, PRIMARY KEY (agent, worktree, path)
) WITHOUT ROWID;
CREATE INDEX views_read ON views (read_at);
CREATE TABLE files (
    worktree TEXT, path TEXT, private INTEGER NOT NULL DEFAULT 0, rules TEXT, digest TEXT, stamp TEXT,
    at REAL NOT NULL, PRIMARY KEY (worktree, path)
) WITHOUT ROWID;
CREATE INDEX files_at ON files (worktree, at);
CREATE TABLE attempts (
    agent TEXT, worktree TEXT, path TEXT, digest TEXT NOT NULL, since INTEGER NOT NULL, until REAL NOT NULL,
    PRIMARY KEY (path, worktree, agent)
) WITHOUT ROWID;
CREATE TABLE calls (
    agent TEXT, call TEXT, tool TEXT NOT NULL, worktree TEXT NOT NULL, started REAL NOT NULL, ended REAL,
    detail TEXT NOT NULL, reflog INTEGER NOT NULL, is_done INTEGER NOT NULL, PRIMARY KEY (agent, call)
) WITHOUT ROWID;
CREATE INDEX calls_ended ON calls (ended);
CREATE TABLE marks (agent TEXT, key TEXT, value NOT NULL, PRIMARY KEY (agent, key)) WITHOUT ROWID;
"""

# Marks a store, and each of its files, whose text has yet to be checked against git.
UNCHECKED = "unchecked"
_PRIVACY_2 = f"""
ALTER TABLE changes ADD COLUMN was_tracked INTEGER;
ALTER TABLE work ADD COLUMN was_tracked INTEGER;
ALTER TABLE views RENAME COLUMN studied TO as_read;
CREATE INDEX views_path ON views (path, worktree);

CREATE TABLE losses (worktree TEXT, path TEXT, digest TEXT NOT NULL, PRIMARY KEY (worktree, path)) WITHOUT ROWID;
INSERT OR REPLACE INTO losses
    SELECT coalesce(work.worktree, agents.worktree), substr(key, 6), value
    FROM marks JOIN agents ON agents.id = marks.agent
    LEFT JOIN work ON work.agent = marks.agent AND work.path = substr(key, 6)
    WHERE key LIKE 'lost:%' ORDER BY work.seq;
DELETE FROM marks WHERE key LIKE 'lost:%';
UPDATE marks SET value = substr(value, 1, instr(value, char(10) || '@@') - 1)
    WHERE key LIKE 'mail:%' AND instr(value, char(10) || '@@');

ALTER TABLE files RENAME TO files_1;
CREATE TABLE files (
    worktree TEXT, path TEXT, exposure TEXT, rules TEXT, digest TEXT, stamp TEXT, at REAL NOT NULL,
    PRIMARY KEY (worktree, path)
) WITHOUT ROWID;
INSERT INTO files SELECT worktree, path, NULL, '{UNCHECKED}', digest, stamp, at FROM files_1;
INSERT OR IGNORE INTO files (worktree, path, rules, at)
    SELECT worktree, path, '{UNCHECKED}', 0 FROM (
        SELECT worktree, path FROM views UNION SELECT worktree, path FROM work
        UNION SELECT worktree, path FROM changes UNION SELECT worktree, path FROM attempts
        UNION SELECT worktree, path FROM losses
    ) WHERE worktree NOT LIKE '@%';
DROP TABLE files_1;
CREATE INDEX files_at ON files (worktree, at);
INSERT INTO marks SELECT '*', '{UNCHECKED}', 1 FROM files LIMIT 1;

ALTER TABLE calls RENAME TO calls_1;
CREATE TABLE calls (
    agent TEXT, call TEXT, tool TEXT NOT NULL, worktree TEXT, started REAL NOT NULL, ended REAL,
    detail TEXT NOT NULL, head TEXT, stash TEXT NOT NULL, is_done INTEGER NOT NULL, PRIMARY KEY (agent, call, worktree)
) WITHOUT ROWID;
INSERT INTO calls SELECT agent, call, tool, worktree, started, ended, detail, NULL, '', is_done FROM calls_1;
DROP TABLE calls_1;
CREATE INDEX calls_ended ON calls (ended);
"""

# A row of `told_about` names a decision and its record or, with no decision, a file.
_TOLD_2 = """
CREATE TABLE told (
    seq INTEGER PRIMARY KEY, agent TEXT NOT NULL, worktree TEXT NOT NULL, at REAL NOT NULL, kind TEXT NOT NULL,
    cause TEXT NOT NULL, size INTEGER NOT NULL, digest TEXT NOT NULL
);
CREATE INDEX told_agent ON told (agent, at);
CREATE TABLE told_about (
    told INTEGER, place INTEGER, decision TEXT NOT NULL, path TEXT NOT NULL, how TEXT NOT NULL,
    PRIMARY KEY (told, place)
) WITHOUT ROWID;
CREATE INDEX told_about_path ON told_about (path, told);
"""

# SQLite uses the index only for a query that has this very condition.
MAY_HAVE_MOVES = "(summary IS NULL OR json_array_length(summary, '$[3]'))"
_MOVES_2 = f"CREATE INDEX work_moves ON work (seq) WHERE {MAY_HAVE_MOVES};"

LOCAL = [("ledger and views", _LEDGER_1 + _VIEWS_1), ("privacy by git's answer", _PRIVACY_2 + _TOLD_2 + _MOVES_2)]
_SERVER_1 = """
CREATE SEQUENCE revs;
CREATE TABLE ledger AS SELECT md5(random()::text || clock_timestamp()::text) AS id;
ALTER TABLE changes ALTER seq TYPE BIGINT, ALTER seq SET DEFAULT nextval('revs');
"""
TEAM = [("ledger", _LEDGER_1 + _SERVER_1)]
