package laws

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/google/renameio/v2/maybe"

	"example.com/abicheck/enum"
)

// checkpointFormat names the file's layout, and also the order of units and
// states that a position refers to. A change to either needs a new number.
const checkpointFormat = 1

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

// resume takes up the checkpoint if there is one. It leaves a file that it refuses as it is.
func (r *run) resume() error {
	path := r.cfg.Checkpoint
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err == nil {
		if err = r.restore(data); err != nil {
			return fmt.Errorf("checkpoint %s: %w; delete it or name another file", path, err)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("checkpoint: %w", err)
	}
	r.saver = &saver{path: path}
	return r.saver.save(r) // a path that cannot be written fails now, not an hour on
}

func (r *run) restore(data []byte) error {
	var (
		file checkpointFile
		body checkpointBody
	)
	switch err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file); {
	case err != nil:
		return fmt.Errorf("it is damaged, or no checkpoint (%w)", err)
	case file.Format == 0:
		return errors.New("it is no checkpoint")
	case file.Format != checkpointFormat:
		return fmt.Errorf("it has format %d, and this release reads format %d", file.Format, checkpointFormat)
	case checksum(file.Body) != file.SHA256 || json.Unmarshal(file.Body, &body) != nil || body.Result == nil:
		return errors.New("it is damaged: its checksum does not match")
	}
	if differs := difference(r.result, body.Result); differs != "" {
		return fmt.Errorf("it is from another configuration: %s", differs)
	}
	if shardOf(body.Result) != r.cfg.Shard {
		return fmt.Errorf("it is from shard %s", shardOf(body.Result))
	}
	at := body.Position
	foreign := func(s enum.State) bool { return r.layouts == nil || s.Class() >= len(r.layouts.Classes) }
	if at.Units < 0 || at.Next < 0 || at.Next > at.WaveEnd || at.WaveEnd > len(at.States) || slices.ContainsFunc(at.States, foreign) {
		return errors.New("its position is outside this run")
	}
	r.at = at
	r.result.absorb(body.Result)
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
