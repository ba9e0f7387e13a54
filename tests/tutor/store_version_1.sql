-- A store as the first release wrote it. Every later release must read it: never edit this file.
PRAGMA application_id = 1212763732;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'hinttutor','create_events','2026-12-25 20:32:32.510000+00:00');
CREATE TABLE "events" (
   "position" INTEGER PRIMARY KEY,
   "id" TEXT NOT NULL,
   "student" TEXT NOT NULL,
   "course" TEXT NOT NULL,
   "notebook" TEXT NOT NULL,
   "exercise" TEXT NOT NULL,
   "at" REAL NOT NULL,
   "kind" TEXT NOT NULL,
   "data" TEXT NOT NULL
);
INSERT INTO "events" VALUES(1,'1','','course','','q1',1.0,'stated','{"call": "first([7])", "value": "7"}');
INSERT INTO "events" VALUES(2,'2','','course','','q1',2.0,'ran','{"state": "failing", "version": "a", "cells": [{"source": "def first(xs)\n", "label": ""}], "checks": 0, "failed": 0, "failures": [], "error": {"kind": "SyntaxError", "message": "expected '':''", "line": 1}, "typo": {"line": 1, "explanation": "It needs a colon."}}');
INSERT INTO "events" VALUES(3,'3','','course','','q1',3.0,'ran','{"state": "failing", "version": "b", "cells": [{"source": "def first(xs):\n    return xs[1]\n", "label": ""}], "checks": 1, "failed": 1, "failures": [{"call": "first([7])", "passed": false, "expected": "7", "got": null, "error": {"kind": "IndexError", "message": "out of range", "line": 2}, "hidden": false}], "error": null, "typo": null}');
INSERT INTO "events" VALUES(4,'4','','course','','q1',4.0,'diagnosed','{"run": "3", "pattern": "off_by_one", "basis": "proven", "place": {"cell": 0, "line": 2, "code": "return xs[1]", "region": {"kind": "function", "first": 1, "last": 2, "function": "first"}, "expression": "1", "variable": "xs"}, "moved_on": false}');
INSERT INTO "events" VALUES(5,'5','','course','','q1',5.0,'held','{"hypothesis": "the position is wrong"}');
INSERT INTO "events" VALUES(6,'6','','course','','q1',6.0,'hinted','{"run": "3", "level": 4, "hypothesis": "the position is wrong", "text": "What should happen?", "line": 2, "source": "template", "warmth": "warm", "drafts_refused": 3, "seconds": 1.5, "trouble": "no draft passed"}');
INSERT INTO "events" VALUES(7,'7','','course','','q1',7.0,'answered','{"hint": "6", "text": "it gives the 7", "reply": "Does your code?"}');
INSERT INTO "events" VALUES(8,'8','','course','','q1',8.0,'rated','{"hint": "6", "helpful": true}');
INSERT INTO "events" VALUES(9,'9','','course','','q1',9.0,'explained','{"run": "3", "text": "positions start at 0", "score": "explained", "reply": "Yes."}');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE UNIQUE INDEX "idx_events_id"
    ON "events" ("id");
CREATE INDEX "idx_events_student_course_notebook_exercise_kind"
    ON "events" ("student", "course", "notebook", "exercise", "kind");
COMMIT;
