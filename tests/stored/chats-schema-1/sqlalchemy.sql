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
	PRIMARY KEY ("key")
);
INSERT INTO "nexus_chats" VALUES('1079e1275577bd3bcc387816197b5370af65769e3a2b57e6ea208153764dd199','697d263e3d66bf803be437b9','6f28a74e0638519a413700423f5e66a1cc163879daec42904ef50e906b6da8f3','ada','done','When do you open?',1798694302298571,2,'48639c2c-6bb9-4d68-8246-080cbd75d006','90ab3508-71f9-47c6-902b-1aa704e89567',NULL,X'78019D923F0BC23010C5F77E8A72B3058D68B5B30E0E2AB838A8C3D15C35D026C59CA0947E77FB47A95AEAD029E171BF77977B91C818B819F0232508C0325E19069090B578A6952C3421A634C7B110D15C86E3114EFC289C45C311E48E23BF71A63B7B6F0F55C295D2592A29662CDA7D960EA05603D893DBD5E33F6852D23D51E49EA056BAEFB8C79BF08793AEA792963F1B6AEFFD1597971063194993E0FAAD0419981B872629632E8E3426260979DB2C525AD94B61515F7684D6E8EA6F98B419F2B0D86E9627C77902CF28B40B',0);
INSERT INTO "nexus_chats" VALUES('b4f603978610a5e143835ff00afbca7ed38698a7481eafc26fe1a806d6d01fe2','2dcab48b14641b07f9e375b6','',NULL,'','',NULL,0,NULL,NULL,NULL,NULL,1);
INSERT INTO "nexus_chats" VALUES('df39d99ae9fc354a9ac346a84430b53af16ea6bc8123553979b86df9a334d1dc','65870bc8e5f259eb49714508','6f28a74e0638519a413700423f5e66a1cc163879daec42904ef50e906b6da8f3','ada','open','Still there?',1798694302329901,1,'c61b113e-5136-414d-94b5-b78657d75a6d',NULL,'{"id": "4da2b1aa9001382ad94c3a87", "question": {"content": {"id": "m1", "role": "user", "parts": [{"type": "file", "mediaType": "application/octet-stream", "filename": "b.txt", "url": ""}, {"type": "text", "text": "Still there?"}]}, "file_digests": ["ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"]}, "files": [{"name": "b.txt", "media_type": "application/octet-stream", "size": 3}], "position": 0, "stage": "running", "since": 1798694302.3299143, "lease_end": 1798694322.319106, "chat_id": "c61b113e-5136-414d-94b5-b78657d75a6d", "previous_turn_id": null, "stop_deadline": null, "stopped_early": false, "discarded": false, "adopted": false}',NULL,0);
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
INSERT INTO "nexus_messages" VALUES('1079e1275577bd3bcc387816197b5370af65769e3a2b57e6ea208153764dd199',1,'a8fc1c8874c345e63dedcf68accd655f4b0363bddacbaba09453b5b8343ea934','{"id": "226e9a322f9dc31a57fc8f01", "role": "assistant", "parts": [{"type": "text", "text": "We open at nine \u2705", "state": "done"}], "metadata": {"outcome": "completed"}}','');
INSERT INTO "nexus_messages" VALUES('df39d99ae9fc354a9ac346a84430b53af16ea6bc8123553979b86df9a334d1dc',0,'d37f6c33da172c38b6e5591f6be326ceb4fc7a6bf704be579091d7fc03eb9df9','{"id": "m1", "role": "user", "parts": [{"type": "file", "mediaType": "application/octet-stream", "filename": "b.txt", "url": ""}, {"type": "text", "text": "Still there?"}]}','ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
CREATE TABLE nexus_schema (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "nexus_schema" VALUES(1);
CREATE INDEX nexus_chats_by_scope ON nexus_chats (scope, updated_at);
COMMIT;
