BEGIN TRANSACTION;
CREATE TABLE verdicts (judge TEXT, question TEXT, ruling TEXT, PRIMARY KEY (judge, question));
INSERT INTO "verdicts" VALUES('9fd06a94d101c3dd0319ebf954cd66e9','b1e925b1fe39dd5331ed80ba9fa8926a','{"yes":true,"reason":"It is the same work.","adapted":[]}');
COMMIT;
PRAGMA user_version = 1;
