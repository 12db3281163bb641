BEGIN TRANSACTION;
CREATE TABLE nexus_chats (
	"key" VARCHAR(64) NOT NULL, 
	revision VARCHAR(32) NOT NULL, 
	scope VARCHAR(64) NOT NULL, 
	user_id TEXT, 
	page_id TEXT NOT NULL, 
	title TEXT NOT NULL, 
	updated_at BIGINT, 
	message_count INTEGER NOT NULL, 
	chat_id TEXT, 
	last_turn_id TEXT, 
	turn TEXT, 
	replay BLOB, 
	was_deleted BOOLEAN NOT NULL, 
	is_renamed BOOLEAN DEFAULT 0 NOT NULL, 
	inbox_cursor TEXT, 
	PRIMARY KEY ("key")
);
INSERT INTO "nexus_chats" VALUES('1079e1275577bd3bcc387816197b5370af65769e3a2b57e6ea208153764dd199','4ad254f71cf47d4adcafd2c0','6f28a74e0638519a413700423f5e66a1cc163879daec42904ef50e906b6da8f3','ada','done','When do you open?',1798722906468986,2,'3efe8a3c-832c-4dd1-8e4f-aeca48cff5de','52a257ee-d50e-4128-b27e-9cd91fa38109',NULL,X'78019D923D0F82301086F7FE0A72B324A24508B30E0E6AE2E2A00E073D94045A628F4443FCEF821FF183B830B57973CFDBBB7BAB9031726AE04B491081653C310CA0206BF14073D56841AC288DC320194ED097D2F724CAF1244CE02A84FAC699CEECBE3CB216BE2BDEBF52453963F3DC67E9001E6A041B72FA81A624DD1345EE09EA4CF76D77578D82A1FF6F54D2EA6743DDBD3FE3720B626C237927B87829510DA6E2C4146DCCCD51E6C4A4E0DA354B339DD96363F1B8AC09ADD1F7BF61CA7793DBE96A39DB0B7103DEACB40F',0,0,'{"conversations": [{"chat_id": "3efe8a3c-832c-4dd1-8e4f-aeca48cff5de", "start": 0, "is_adopted": false, "is_finished": false, "newest_id": null, "reply_ids": [], "turns": []}]}');
INSERT INTO "nexus_chats" VALUES('dbb9e86eafb330963b9ec057e3f4360fade150bec942cf90d959dfa73d26e6bd','a1a42c078dba343c84819406','6f28a74e0638519a413700423f5e66a1cc163879daec42904ef50e906b6da8f3','ada','French','Coffee',1798722910951747,5,'dbda6671-cc17-4d7d-80ee-837079846749','d66cc1ab-50b9-4672-adb0-d02ed8de480d',NULL,X'78014B492C49B452A8562AA92C4855B2522A2E492C2A51D251CA4D2D2E4E4C4FF54C018A191925199BA69AA4181BA5A6989B9999269B5B265AA49A1B29D57271A5A06A876AD3CD4D2D490449214CF2858958552BE5979624E7E782ACCB48CC4B494D89CF4F4B53AAC5342D2D332FB3380368068411949A589C9F0776647E01C2F268177F3FD7582E2E00D96D4161',0,1,'{"conversations": [{"chat_id": "dbda6671-cc17-4d7d-80ee-837079846749", "start": 0, "is_adopted": false, "is_finished": false, "newest_id": "fc3de070-d4cc-4234-a639-e8d4d9e6908d", "reply_ids": ["fc3de070-d4cc-4234-a639-e8d4d9e6908d"], "turns": [["353b8df8e0b37cd6", true]]}]}');
INSERT INTO "nexus_chats" VALUES('df39d99ae9fc354a9ac346a84430b53af16ea6bc8123553979b86df9a334d1dc','31179d1da1e310879ae27b86','6f28a74e0638519a413700423f5e66a1cc163879daec42904ef50e906b6da8f3','ada','open','Still there?',1798722911294709,1,'015bd48e-d8d5-4663-b486-601a0df4c87b',NULL,'{"id": "ea2ae0da5927249f92049c97", "question": {"content": {"id": "m1", "role": "user", "parts": [{"type": "file", "mediaType": "application/octet-stream", "filename": "b.txt", "url": ""}, {"type": "text", "text": "Still there?"}]}, "file_digests": ["ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"]}, "files": [{"name": "b.txt", "media_type": "application/octet-stream", "size": 3}], "position": 0, "stage": "running", "since": 1798722911.294748, "lease_end": 1798722931.2272844, "chat_id": "015bd48e-d8d5-4663-b486-601a0df4c87b", "previous_turn_id": null, "fingerprint": "83841acf5f8703cb", "stop_deadline": null, "stopped_early": false, "discarded": false, "adopted": false}',NULL,0,0,'{"conversations": [{"chat_id": "015bd48e-d8d5-4663-b486-601a0df4c87b", "start": 0, "is_adopted": false, "is_finished": false, "newest_id": null, "reply_ids": [], "turns": []}]}');
CREATE TABLE nexus_messages (
	chat_key VARCHAR(64) NOT NULL, 
	position INTEGER NOT NULL, 
	id_digest VARCHAR(64) NOT NULL, 
	content TEXT NOT NULL, 
	file_digests TEXT NOT NULL, 
	PRIMARY KEY (chat_key, position), 
	FOREIGN KEY(chat_key) REFERENCES nexus_chats ("key") ON DELETE CASCADE
);
INSERT INTO "nexus_messages" VALUES('1079e1275577bd3bcc387816197b5370af65769e3a2b57e6ea208153764dd199',0,'d37f6c33da172c38b6e5591f6be326ceb4fc7a6bf704be579091d7fc03eb9df9','{"id": "m1", "role": "user", "parts": [{"type": "file", "mediaType": "application/octet-stream", "filename": "a.txt", "url": ""}, {"type": "text", "text": "When do you open?"}]}','ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
INSERT INTO "nexus_messages" VALUES('1079e1275577bd3bcc387816197b5370af65769e3a2b57e6ea208153764dd199',1,'1e928ca5199ebf5f0700620024d55a5d5ad571557987222474f3d073ee9d6b9e','{"id": "7bdefb87c06a544514a4368c", "role": "assistant", "parts": [{"type": "text", "text": "We open at nine \u2705", "state": "done"}], "metadata": {"outcome": "completed"}}','');
INSERT INTO "nexus_messages" VALUES('dbb9e86eafb330963b9ec057e3f4360fade150bec942cf90d959dfa73d26e6bd',0,'d37f6c33da172c38b6e5591f6be326ceb4fc7a6bf704be579091d7fc03eb9df9','{"id": "m1", "role": "user", "parts": [{"type": "text", "text": "O\u00f9 est le caf\u00e9 ?"}]}','');
INSERT INTO "nexus_messages" VALUES('dbb9e86eafb330963b9ec057e3f4360fade150bec942cf90d959dfa73d26e6bd',1,'27af28284e1e23b908630bb138f6f618b6b62c264e9abb1c9a8457c09b732080','{"id": "b297fe552f15678506af5bde", "role": "assistant", "parts": [{"type": "text", "text": "Un instant.", "state": "done"}], "metadata": {"outcome": "completed", "feedback": {"rating": "down", "comment": "Slow"}}}','');
INSERT INTO "nexus_messages" VALUES('dbb9e86eafb330963b9ec057e3f4360fade150bec942cf90d959dfa73d26e6bd',2,'22eddbde3a5946a4db4c797c0622cfd2c058d81d69c65e377cbb980fda1f764a','{"id": "m2", "role": "user", "parts": [{"type": "text", "text": "All\u00f4 ?"}]}','');
INSERT INTO "nexus_messages" VALUES('dbb9e86eafb330963b9ec057e3f4360fade150bec942cf90d959dfa73d26e6bd',3,'89e4f3690879c9e1af2c276b81354c7688583d293c564bf0fd59c3c18665bb08','{"id": "22b35e4d32ed7665c79a8e72", "role": "assistant", "parts": [], "metadata": {"outcome": "handed_off"}}','');
INSERT INTO "nexus_messages" VALUES('dbb9e86eafb330963b9ec057e3f4360fade150bec942cf90d959dfa73d26e6bd',4,'1da2268775e75bb885953719b74702f4e2b71c7531dfd24e5550b6e340b2863d','{"id": "fc3de070-d4cc-4234-a639-e8d4d9e6908d", "role": "assistant", "parts": [{"type": "text", "text": "Au coin.", "state": "done"}], "metadata": {"author": "human"}}','');
INSERT INTO "nexus_messages" VALUES('df39d99ae9fc354a9ac346a84430b53af16ea6bc8123553979b86df9a334d1dc',0,'d37f6c33da172c38b6e5591f6be326ceb4fc7a6bf704be579091d7fc03eb9df9','{"id": "m1", "role": "user", "parts": [{"type": "file", "mediaType": "application/octet-stream", "filename": "b.txt", "url": ""}, {"type": "text", "text": "Still there?"}]}','ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
CREATE TABLE nexus_schema (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "nexus_schema" VALUES(2);
CREATE INDEX nexus_chats_by_scope ON nexus_chats (scope, updated_at);
COMMIT;
