package laws

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/google/renameio/v2/maybe"

	"example.com/abicheck/internal/core/files"
)

// checkpointFormat names the file's layout. Only the code that wrote a checkpoint
// resumes it, so the order of units and states that it refers to may change freely.
const checkpointFormat = 2

type checkpointFile struct {
	Format int `json:"abicheckCheckpoint"`
	// SHA256 is over Body without white space.
	SHA256 string          `json:"sha256"`
	Body   json.RawMessage `json:"body"`
}

type checkpointBody struct {
	Position position `json:"position"`
	Result   *Result  `json:"result"`
}

// A saver writes checkpoints. A nil one writes none.
type saver struct {
	path string
	due  time.Time
}

const saveInterval = 200 * time.Millisecond

// resume takes up the checkpoint if there is one. It changes no file that it cannot resume.
func (r *run) resume(context.Context) error {
	path := r.cfg.Checkpoint
	if path == "" {
		return nil
	}
	stored, err := readCheckpoint(path)
	if stored != nil && stored.Result.Code != r.result.Code {
		kept := path
		path += "." + r.result.Code[:8]
		r.result.Run.Note = fmt.Sprintf("checkpoint %s was written by other code (another build, release or "+
			"rules file), so it is kept as it is and none of its work is used; this code starts afresh, and "+
			"saves in %s", kept, path)
		r.cfg.notify(r.result.Run.Note)
		stored, err = readCheckpoint(path)
	}
	if stored != nil {
		err = r.restore(stored)
	}
	if err != nil {
		return fmt.Errorf("checkpoint %s: %w; delete it or name another file", path, err)
	}
	// The file is replaced at each save, which must not replace a link to it.
	if path, err = files.Target(path); err != nil {
		return fmt.Errorf("checkpoint: %w", err)
	}
	r.saver = &saver{path: path}
	return r.saver.save(r) // a path that cannot be written fails now, not an hour on
}

// readCheckpoint returns nil if there is no such file.
func readCheckpoint(path string) (*checkpointBody, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // reading a FIFO would wait for good
		return nil, errors.New("it is no regular file")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseCheckpoint(data)
}

func parseCheckpoint(data []byte) (*checkpointBody, error) {
	var (
		file checkpointFile
		body checkpointBody
	)
	switch err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file); {
	case err != nil:
		return nil, fmt.Errorf("it is damaged, or no checkpoint (%w)", err)
	case file.Format < 1:
		return nil, errors.New("it is no checkpoint")
	case file.Format > checkpointFormat:
		return nil, fmt.Errorf("it has format %d, and this release reads up to %d", file.Format, checkpointFormat)
	case checksum(file.Body) != file.SHA256:
		return nil, errors.New("it is damaged: its checksum does not match")
	}
	if err := json.Unmarshal(file.Body, &body); err != nil || body.Result == nil {
		return nil, errors.New("it is damaged: it holds no result")
	}
	return &body, nil
}

func (r *run) restore(stored *checkpointBody) error {
	if stored.Result.Code != r.result.Code {
		return errors.New("it was written by other code")
	}
	if differs := difference(r.result, stored.Result); differs != "" {
		return fmt.Errorf("it is from another configuration: %s", differs)
	}
	if shardOf(stored.Result) != r.cfg.Shard {
		return fmt.Errorf("it is from shard %s", shardOf(stored.Result))
	}
	at := stored.Position
	if at.Units < 0 || at.Units > r.cfg.Shard.share(r.plan.units()) || !at.Within(r.plan.layouts) {
		return errors.New("its position is outside this run")
	}
	r.at = at
	r.result.absorb(stored.Result)
	return nil
}

func checksum(body []byte) string {
	var compact bytes.Buffer
	if json.Compact(&compact, body) != nil {
		return "not JSON"
	}
	return fmt.Sprintf("%x", sha256.Sum256(compact.Bytes()))
}

func (s *saver) saveIfDue(r *run) error {
	if s == nil || time.Now().Before(s.due) {
		return nil
	}
	return s.save(r)
}

func (s *saver) save(r *run) error {
	if s == nil {
		return nil
	}
	start := time.Now()
	body, err := json.Marshal(checkpointBody{r.at, r.result})
	if err != nil {
		return err
	}
	data, err := json.Marshal(checkpointFile{checkpointFormat, checksum(body), body})
	if err != nil {
		return err
	}
	if err := maybe.WriteFile(s.path, data, 0o644); err != nil {
		return fmt.Errorf("checkpoint: %w", err)
	}
	// Large checkpoints are saved less often, to take a twentieth of one core at most.
	s.due = time.Now().Add(max(saveInterval, 20*time.Since(start)))
	return nil
}
