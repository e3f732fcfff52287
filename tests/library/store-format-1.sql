-- A store as format 1 wrote it. Never regenerate this file: add one for each new format.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE texts (path TEXT, revision TEXT, text TEXT NOT NULL, PRIMARY KEY (path, revision));
INSERT INTO texts VALUES('{path}','45573a5735526ff9ddd49d6829f69aa4',replace('# Plan\n\nRetry three times.\n\n## Cache\n\n- Keep it for **an hour**.\n- Drop `stale` keys.\n','\n',char(10)));
INSERT INTO texts VALUES('{path}','5403df8db21a0d10100fb42ab99af07c',replace('# Plan\n\nRetry five times.\n\n## Cache\n\n- Keep it for **an hour**.\n- Drop `stale` keys.\n','\n',char(10)));
CREATE TABLE history (
        entry INTEGER PRIMARY KEY, path TEXT, revision TEXT, at TEXT NOT NULL, bytes INTEGER NOT NULL,
        UNIQUE (path, revision));
INSERT INTO history VALUES(1,'{path}','45573a5735526ff9ddd49d6829f69aa4','2027-01-04T13:35:23.844Z',86);
INSERT INTO history VALUES(2,'{path}','5403df8db21a0d10100fb42ab99af07c','2027-01-04T13:35:23.897Z',85);
CREATE TABLE reviews (path TEXT PRIMARY KEY, json TEXT NOT NULL);
INSERT INTO reviews VALUES('{path}','{"baseline":"5403df8db21a0d10100fb42ab99af07c","drafts":[{"id":"draft","purpose":{"type":"reply","thread":"f196"},"text":"Half a","tag":"question","suggestion":null,"anchor":null}],"rounds":[{"number":1,"status":"approved","openedAt":"2027-01-04T13:35:23.880Z","request":"Look at the retries.","verdict":{"outcome":"approve","note":"My note.","revision":"5403df8db21a0d10100fb42ab99af07c","content":"5403df8db21a0d10100fb42ab99af07c","channel":"page","at":"2027-01-04T13:35:23.913Z","sequence":6,"delivered":false,"answered":false}}],"withdrawnRound":0,"sections":[{"status":"approved","digest":15524708123687861239,"slug":"cache","twin":null}],"decisions":[{"kind":"applied","thread":"fqv4","old":"three","new":"five","anchor":{"revision":"5403df8db21a0d10100fb42ab99af07c","range":{"start":14,"end":18},"quote":"five","prefix":"# Plan\n\nRetry ","suffix":" times.\n\n## Cache\n\n- Keep it for **an hour**.\n- Drop `stale` key"},"round":1}],"sequence":7,"deliveredThrough":1,"sidecar":null}');
CREATE TABLE threads (entry INTEGER PRIMARY KEY, path TEXT, id TEXT, json TEXT NOT NULL, UNIQUE (path, id));
INSERT INTO threads VALUES(1,'{path}','f196','{"id":"f196","tag":"bug","status":"open","author":"You","byAgent":false,"comment":"About Retry","createdAt":"2027-01-04T13:35:23.892Z","updatedAt":"2027-01-04T13:35:23.930Z","anchor":{"revision":"45573a5735526ff9ddd49d6829f69aa4","range":{"start":8,"end":13},"quote":"Retry","prefix":"# Plan\n\n","suffix":" three times.\n\n## Cache\n\n- Keep it for **an hour**.\n- Drop `stal"},"suggestion":null,"applied":false,"addressed":true,"replies":[{"id":"37d86f78-c70e-4e9e-93c8-65393010ca02","author":"AI AGENT","byAgent":true,"comment":"Done.","createdAt":"2027-01-04T13:35:23.929Z"}],"home":"store","sequence":2}');
INSERT INTO threads VALUES(2,'{path}','fqv4','{"id":"fqv4","tag":"bug","status":"resolved","author":"You","byAgent":false,"comment":"About three","createdAt":"2027-01-04T13:35:23.895Z","updatedAt":"2027-01-04T13:35:23.897Z","anchor":{"revision":"45573a5735526ff9ddd49d6829f69aa4","range":{"start":14,"end":19},"quote":"three","prefix":"# Plan\n\nRetry ","suffix":" times.\n\n## Cache\n\n- Keep it for **an hour**.\n- Drop `stale` key"},"suggestion":{"type":"replace","text":"five"},"applied":true,"addressed":false,"replies":[],"home":"store","sequence":4}');
CREATE TABLE log (path TEXT, sequence INTEGER, json TEXT NOT NULL, PRIMARY KEY (path, sequence));
INSERT INTO log VALUES('{path}',1,'{"sequence":1,"at":"2027-01-04T13:35:23.880Z","author":"AI AGENT","channel":"socket","event":{"type":"roundOpened","round":1,"note":"Look at the retries."}}');
INSERT INTO log VALUES('{path}',2,'{"sequence":2,"at":"2027-01-04T13:35:23.892Z","author":"You","channel":"page","event":{"type":"commented","thread":"f196","text":"About Retry"}}');
INSERT INTO log VALUES('{path}',3,'{"sequence":3,"at":"2027-01-04T13:35:23.895Z","author":"You","channel":"page","event":{"type":"commented","thread":"fqv4","text":"About three"}}');
INSERT INTO log VALUES('{path}',4,'{"sequence":4,"at":"2027-01-04T13:35:23.897Z","author":"You","channel":"page","event":{"type":"statusSet","thread":"fqv4","status":"resolved"}}');
INSERT INTO log VALUES('{path}',5,'{"sequence":5,"at":"2027-01-04T13:35:23.903Z","author":"You","channel":"page","event":{"type":"sectionSet","heading":"Cache","status":"approved"}}');
INSERT INTO log VALUES('{path}',6,'{"sequence":6,"at":"2027-01-04T13:35:23.913Z","author":"You","channel":"page","event":{"type":"verdict","round":1,"outcome":"approve","note":"My note."}}');
INSERT INTO log VALUES('{path}',7,'{"sequence":7,"at":"2027-01-04T13:35:23.930Z","author":"AI AGENT","channel":"socket","event":{"type":"replied","thread":"f196","text":"Done.","addressed":true}}');
CREATE TABLE answers (
        entry INTEGER PRIMARY KEY, path TEXT, request TEXT, json TEXT NOT NULL, UNIQUE (path, request));
INSERT INTO answers VALUES(1,'{path}','l389s2ozd786s5gdhtjd','{"type":"done"}');
INSERT INTO answers VALUES(2,'{path}','46099267-1aac-46f5-84bb-f1d746558ca8','{"type":"thread","id":"f196"}');
INSERT INTO answers VALUES(3,'{path}','7b14658a-ff7f-44d3-84ad-b60169c38f56','{"type":"thread","id":"fqv4"}');
INSERT INTO answers VALUES(4,'{path}','1a9ab893-eaeb-4bad-83b0-11001ecc399f','{"type":"written","write":{"before":"45573a5735526ff9ddd49d6829f69aa4","after":"5403df8db21a0d10100fb42ab99af07c"}}');
INSERT INTO answers VALUES(5,'{path}','e4dc452e-4a9f-4e01-b3a6-cb8ec27a267c','{"type":"done"}');
INSERT INTO answers VALUES(6,'{path}','8118e1f7-8dd3-4f2b-a093-fef23767e35f','{"type":"done"}');
INSERT INTO answers VALUES(7,'{path}','0611a23a-b150-4f6b-a9c8-a34d684e4576','{"type":"done"}');
INSERT INTO answers VALUES(8,'{path}','26fxqodfxurdhq6l8amu','{"type":"thread","id":"f196"}');
CREATE TABLE intents (path TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE tabs (entry INTEGER PRIMARY KEY, path TEXT, open INTEGER NOT NULL, used_at TEXT NOT NULL);
COMMIT;
