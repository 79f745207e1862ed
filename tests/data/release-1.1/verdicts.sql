BEGIN TRANSACTION;
CREATE TABLE verdicts (judge TEXT, question TEXT, ruling TEXT, PRIMARY KEY (judge, question));
INSERT INTO "verdicts" VALUES('20729832491d29f5fa78aa2f98a414b9','3530be9ccdbf332be62706e70ee66b37','{"yes":true,"reason":"scripted"}');
INSERT INTO "verdicts" VALUES('20729832491d29f5fa78aa2f98a414b9','ae92f6933864ce4597fab7143cf853d3','{"yes":true,"reason":"scripted"}');
INSERT INTO "verdicts" VALUES('20729832491d29f5fa78aa2f98a414b9','3f4205e031e298c6d49ef29878c8ce82','{"yes":true,"reason":"scripted","probability":0.9,"quote":"Oda Lunde owns the N"}');
INSERT INTO "verdicts" VALUES('20729832491d29f5fa78aa2f98a414b9','bf8e5fd5c62b650028c33d1ab4886cff','{"yes":true,"reason":"scripted","probability":0.9,"quote":"Oda Lunde owns the N"}');
INSERT INTO "verdicts" VALUES('20729832491d29f5fa78aa2f98a414b9','26ec7c5adeeaa4fc846bfecbd02cff2c','{"yes":true,"reason":"scripted","probability":0.9,"quote":"Oda Lunde owns the N"}');
COMMIT;
PRAGMA user_version = 1;
