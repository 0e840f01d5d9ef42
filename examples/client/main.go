// Client drives a check, a load of stock and the feed through a client that is generated from /openapi.json.
//
//	curl http://127.0.0.1:8080/openapi.json > api/openapi.json
//	go generate
//	go run . http://127.0.0.1:8080 CODE…
package main

//go:generate go tool oapi-codegen -generate types,client -package api -o api/client.go api/openapi.json

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"

	"sverka/examples/client/api"
)

func main() {
	client, err := api.NewClientWithResponses(os.Args[1], api.WithRequestEditorFn(addKey))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range []func(context.Context, *api.ClientWithResponses, []string) error{check, loadStock, readFeed} {
		if err := step(context.Background(), client, os.Args[2:]); err != nil {
			log.Fatal(err)
		}
	}
}

func addKey(_ context.Context, req *http.Request) error {
	req.Header.Set("Authorization", "Bearer "+os.Getenv("KEY"))
	return nil
}

// response is what all generated responses have in common.
type response interface {
	StatusCode() int
	GetBody() []byte
}

// failure returns the error of a request that got no reply, or not the expected status.
func failure(reply response, err error, want int) error {
	if err != nil {
		return err
	}
	if reply.StatusCode() != want {
		return fmt.Errorf("HTTP %d: %s", reply.StatusCode(), reply.GetBody())
	}
	return nil
}

func check(ctx context.Context, client *api.ClientWithResponses, codes []string) error {
	started, err := client.StartCheckWithResponse(ctx, &api.StartCheckParams{Wait: new("60s")}, api.CheckRequest{Codes: codes})
	if err := failure(started, err, http.StatusAccepted); err != nil {
		return err
	}
	page, err := client.ReadItemsWithResponse(ctx, started.JSON202.Id, nil)
	if err := failure(page, err, http.StatusOK); err != nil {
		return err
	}
	for _, item := range page.JSON200.Items {
		fmt.Println("verdict", item.Verdict, item.Reasons)
	}
	return nil
}

func loadStock(ctx context.Context, client *api.ClientWithResponses, codes []string) error {
	loaded, err := client.LoadStockWithResponse(ctx, nil, api.StockRequest{Place: new("Shop 12"), Codes: codes})
	if err := failure(loaded, err, http.StatusOK); err != nil {
		return err
	}
	found, err := client.LookUpCodesWithResponse(ctx, nil, api.LookupRequest{Codes: codes})
	if err := failure(found, err, http.StatusOK); err != nil {
		return err
	}
	fmt.Println("added", loaded.JSON200.Added, "to", *found.JSON200.Items[0].Place)
	return nil
}

func readFeed(ctx context.Context, client *api.ClientWithResponses, _ []string) error {
	params := api.ReadChangesParams{Consumer: "example", Becomes: &[]string{"blocked", "expired"}, InStock: new("true")}
	for {
		page, err := client.ReadChangesWithResponse(ctx, &params)
		if err := failure(page, err, http.StatusOK); err != nil {
			return err
		}
		if len(page.JSON200.Events) == 0 {
			return nil
		}
		for _, event := range page.JSON200.Events {
			fmt.Println("stop selling", event.Cis, event.New.Ogvs)
		}
		acked, err := client.AckChangesWithResponse(ctx, api.Acknowledgement{Consumer: params.Consumer, Cursor: page.JSON200.Cursor})
		if err := failure(acked, err, http.StatusNoContent); err != nil {
			return err
		}
	}
}
